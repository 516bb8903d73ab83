"""The cross-encoder, which reads a question and a text together."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rag_core.models.loading import LocalModel


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


class Reranker(LocalModel):
    def logits(self, question: str, texts: Sequence[str]) -> list[float]:
        """Above zero, a text more likely answers the question than not."""
        if not texts:
            return []
        with self._running() as model:
            pairs = [(question, text) for text in texts]
            scores = model.predict(pairs, batch_size=2, activation_fn=lambda logits: logits, show_progress_bar=False)
            return [float(score) for score in scores]

    def _load(self, folder: Path) -> Any:
        from sentence_transformers import CrossEncoder

        return CrossEncoder(str(folder), max_length=512, local_files_only=True, model_kwargs={"dtype": "float32"})
