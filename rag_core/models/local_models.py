"""The models that run on this machine for every answer. Each is loaded when it is first used."""

from dataclasses import dataclass
from typing import Self

from rag_core.models.answer_finder import AnswerFinder
from rag_core.models.embedder import Embedder
from rag_core.models.reranker import Reranker
from rag_core.models.weights import Weights, shipped
from rag_core.settings import Settings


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
