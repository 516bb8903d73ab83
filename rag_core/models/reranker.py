"""The cross-encoder, which reads a question and a text together."""

import math
from collections.abc import Sequence

from rag_core.models.loading import LocalModel


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


class Reranker(LocalModel):
    head = "Scoring"

    def logits(self, question: str, texts: Sequence[str]) -> list[float]:
        """Above zero, a text more likely answers the question than not."""
        if not texts:
            return []
        with self._running() as model:
            return list(model.logits(question, texts))
