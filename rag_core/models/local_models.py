"""The reranker, the answer finder and the checker. Each is loaded when it is first used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.models.loading import LocalModel
from rag_core.models.weights import Weights, shipped
from rag_core.settings import Settings

# Each text answers its own question and has nothing to do with the others. They show where a model's scale lies.
_PROBES = {
    "At what temperature does water boil?": "At sea level, water boils at a temperature of 100 degrees Celsius.",
    "Who wrote the novel Emma?": "The novel Emma was written by Jane Austen.",
    "한라산의 높이는 얼마인가요?": "한라산의 높이는 1,947미터이다.",
}
_LONGEST_ANSWER = 40


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


class Reranker(LocalModel):
    head = "Scoring"

    def load(self) -> None:
        self.relevance(0)

    def logits(self, question: str, texts: Sequence[str]) -> list[float]:
        """Scores each text for the question. Above zero, a text more likely answers the question than not."""
        return self.logits_of([(question, text) for text in texts])

    def logits_of(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Scores pairs of a question and a text."""
        if not pairs:
            return []
        with self._running() as model:
            return list(model.logits(pairs))

    def relevances(self, questions: Sequence[str], text: str) -> list[float]:
        return [self.relevance(logit) for logit in self.logits_of([(question, text) for question in questions])]

    def relevance(self, logit: float) -> float:
        """Rescales a logit to about 0 for an unrelated text and 1 for a perfect answer, whatever the model's scale."""
        lowest, highest = self._scale
        return (logit - lowest) / (highest - lowest)

    @cached_property
    def _scale(self) -> tuple[float, float]:
        logits = self.logits_of(list(product(_PROBES, _PROBES.values())))
        if min(logits) == max(logits):
            raise ModelError(say("models.same_scores", name=self.name))
        return min(logits), max(logits)


class AnswerSpan(NamedTuple):
    margin: float
    """How much better the best span is than no answer at all."""
    start: int
    end: int


class AnswerFinder(LocalModel):
    head = "Pointing"

    def find(self, question: str, text: str) -> AnswerSpan:
        with self._running() as model:
            starts, ends, offsets, in_text = model.scores(question, text)
        scores = starts[:, None] + ends[None, :]
        # A span lies within the text, does not end before it starts, and is not too long.
        allowed = np.tril(np.triu(np.outer(in_text, in_text)), _LONGEST_ANSWER)
        first, last = divmod(int(np.where(allowed, scores, -1e4).argmax()), len(offsets))
        return AnswerSpan(float(scores[first, last] - scores[0, 0]), offsets[first][0], offsets[last][1])


class Entailment(NamedTuple):
    follows: float
    contradicts: float


class Entailer(LocalModel):
    head = "Labelling"

    def judge(self, premises: Sequence[str], claim: str) -> list[Entailment]:
        """Judges the claim against each premise by itself."""
        distinct = list(dict.fromkeys(premises))
        with self._running() as model:
            by_premise = dict(zip(distinct, model.chances(distinct, claim), strict=True))
        if any("entailment" not in chances for chances in by_premise.values()):
            raise ModelError(say("models.not_a_checker", name=self.name))
        return [
            Entailment(by_premise[premise]["entailment"], by_premise[premise].get("contradiction", 0.0))
            for premise in premises
        ]


@dataclass(frozen=True)
class LocalModels:
    embedder: Embedder
    reranker: Reranker
    answer_finder: AnswerFinder
    weights: Weights

    @classmethod
    def chosen_in(cls, settings: Settings) -> Self:
        return cls(
            Embedder(settings.embedder, settings.query_prefix, settings.passage_prefix, settings.runtime),
            Reranker(settings.reranker, settings.runtime),
            AnswerFinder(settings.answer_finder, settings.runtime),
            shipped(),
        )
