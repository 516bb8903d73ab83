"""The cross-encoder, which reads a question and a text together."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.loading import LocalModel

# Each text answers its own question and has nothing to do with the others. They show where a model's scale lies.
_PROBES = {
    "At what temperature does water boil?": "At sea level, water boils at a temperature of 100 degrees Celsius.",
    "Who wrote the novel Emma?": "The novel Emma was written by Jane Austen.",
    "한라산의 높이는 얼마인가요?": "한라산의 높이는 1,947미터이다.",
}


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


class Reranker(LocalModel):
    head = "Scoring"

    def load(self) -> None:
        self.relevance(0)

    def logits(self, question: str, texts: Sequence[str]) -> list[float]:
        """Above zero, a text more likely answers the question than not."""
        return self.logits_of([(question, text) for text in texts])

    def logits_of(self, pairs: list[tuple[str, str]]) -> list[float]:
        """For questions, each with its text."""
        if not pairs:
            return []
        with self._running() as model:
            return list(model.logits(pairs))

    def relevances(self, questions: Sequence[str], text: str) -> list[float]:
        return [self.relevance(logit) for logit in self.logits_of([(question, text) for question in questions])]

    def relevance(self, logit: float) -> float:
        """About 0 for an unrelated text and 1 for a perfect answer, whatever the model's own scale."""
        lowest, highest = self._scale
        return (logit - lowest) / (highest - lowest)

    @cached_property
    def _scale(self) -> tuple[float, float]:
        logits = self.logits_of(list(product(_PROBES, _PROBES.values())))
        if min(logits) == max(logits):
            raise ModelError(say("models.same_scores", name=self.name))
        return min(logits), max(logits)
