"""What the reranker has made of one question's sentences, and what that says of those that it has not read."""

from dataclasses import dataclass, field
from statistics import fmean

from rag_core.models.reranker import Reranker
from rag_core.retrieval.signals import Candidate
from rag_core.retrieval.units import Unit

_BY_PROMISE = 0.02
"""Among one question's sentences, relevance rises by at least this much with each unit of promise."""


@dataclass(frozen=True)
class Relevance:
    reranker: Reranker
    wordings: list[str]
    logits: dict[Unit, float] = field(default_factory=dict)

    def unread(self, sentences: list[Candidate]) -> list[Candidate]:
        return [each for each in sentences if each.unit not in self.logits]

    def read(self, sentences: list[Candidate]) -> None:
        units = [each.unit for each in self.unread(sentences)]
        logits = iter(self.reranker.logits_of([(asked, as_read(unit)) for unit in units for asked in self.wordings]))
        self.logits.update({unit: fmean(next(logits) for _ in self.wordings) for unit in units})

    def of(self, sentences: list[Candidate]) -> list[Candidate]:
        """One that is unread is taken to be as relevant as the others, less a little for promising less."""
        expected = {each.unit: _BY_PROMISE * each.signals["promise"] for each in sentences}
        known = {unit: self.reranker.relevance(self.logits[unit]) for unit in expected if unit in self.logits}
        level = fmean(known[unit] - expected[unit] for unit in known)
        return [each.knowing(relevance=known.get(each.unit, level + expected[each.unit])) for each in sentences]


def as_read(unit: Unit) -> str:
    return f"{unit.heading}\n{unit.standing_alone}"
