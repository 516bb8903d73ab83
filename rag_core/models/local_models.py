"""The entailment model, and the set of models that search uses. Each is loaded when it is first used."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rag_core.errors import ModelError
from rag_core.messages import say
from rag_core.models.embedder import Embedder
from rag_core.models.loading import LocalModel
from rag_core.models.reader import Reader, reader_named
from rag_core.models.weights import Weights, shipped
from rag_core.settings import Settings


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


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
    reader: Reader
    weights: Weights

    @classmethod
    def chosen_in(cls, settings: Settings) -> Self:
        return cls(
            Embedder(settings.embedder, settings.query_prefix, settings.passage_prefix, settings.runtime),
            reader_named(settings.reranker, settings.runtime),
            shipped(),
        )
