"""The sentences of the best passages: what is known of each, before and after the reranker reads it."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean

from rag_core.errors import ModelError
from rag_core.models.embedder import Embedder
from rag_core.models.local_models import Reranker
from rag_core.models.vectors import unit as normalised
from rag_core.models.weights import Signals
from rag_core.search.hits import Hit
from rag_core.search.query import Query, coverage
from rag_core.search.units import Unit, quotable
from rag_core.text.normalising import weight
from rag_core.text.terms import terms

_CLOSENESS_OF_ALL_WORDS = 0.6
_BY_PROMISE = 0.02
"""Among one question's sentences, relevance rises by at least this much with each unit of promise."""


@dataclass(frozen=True)
class Candidate:
    """A sentence, row or code block that may answer."""

    unit: Unit
    hit: Hit
    signals: Signals
    chance: float = 0
    """That it is the one, if any of those that were reranked is."""

    def knowing(self, **signals: float) -> "Candidate":
        return Candidate(self.unit, self.hit, {**self.signals, **signals}, self.chance)


def candidates_in(
    hits: list[Hit], query: Query, rarity: dict[str, float], embedder: Embedder | None
) -> list[Candidate]:
    """Without vectors, the share of the question's words stands in for closeness in meaning."""
    own, found = query.own(rarity), []
    for rank, hit in enumerate(hits):
        for n, unit in enumerate(quotable(hit.passage)):
            held = terms(unit.standing)
            signals = {
                "passage_rank": math.log1p(rank),
                "coverage": coverage(own, held),
                "exactness": query.exactness(held, unit.text),
                "length": math.log(weight(unit.text) + 10),
                "opens_passage": n == 0,
                "is_question": unit.text.rstrip("*_").endswith("?"),
                "closeness": coverage(rarity, held) * _CLOSENESS_OF_ALL_WORDS,
                "passage_closeness": coverage(rarity, hit.terms) * _CLOSENESS_OF_ALL_WORDS,
                "heading_closeness": coverage(rarity, terms(unit.heading)) * _CLOSENESS_OF_ALL_WORDS,
            }
            found.append(Candidate(unit, hit, signals))
    with suppress(ModelError):  # search has already said that it went by keyword alone
        return _with_meaning(found, query, embedder) if embedder and found else found
    return found


def _with_meaning(found: list[Candidate], query: Query, embedder: Embedder) -> list[Candidate]:
    target = sum(map(embedder.embed_query, query.wordings)) / len(query.wordings)
    sentences = embedder.embed_sentences([sentence.unit.standing_alone for sentence in found])
    headings = embedder.embed_sentences([_title(sentence.unit) for sentence in found])
    passages = {
        hit: normalised(sentences[[sentence.hit is hit for sentence in found]].mean(0))
        if hit.vector is None
        else hit.vector
        for hit in dict.fromkeys(sentence.hit for sentence in found)
    }
    return [
        candidate.knowing(
            closeness=embedder.closeness(float(sentence @ target)),
            passage_closeness=embedder.closeness(float(passages[candidate.hit] @ target)),
            heading_closeness=embedder.closeness(float(heading @ target)),
        )
        for candidate, sentence, heading in zip(found, sentences, headings, strict=True)
    ]


def _title(unit: Unit) -> str:
    return unit.heading.rpartition(" > ")[2] or unit.passage.source


@dataclass(frozen=True)
class Relevance:
    reranker: Reranker
    wordings: list[str]
    logits: dict[Unit, float] = field(default_factory=dict)

    def unread(self, sentences: list[Candidate]) -> list[Candidate]:
        return [sentence for sentence in sentences if sentence.unit not in self.logits]

    def read(self, sentences: list[Candidate]) -> None:
        units = [sentence.unit for sentence in self.unread(sentences)]
        logits = iter(self.reranker.logits_of([(asked, as_read(unit)) for unit in units for asked in self.wordings]))
        self.logits.update({unit: fmean(next(logits) for _ in self.wordings) for unit in units})

    def of(self, sentences: list[Candidate]) -> list[Candidate]:
        """One that is unread is taken to be as relevant as the others, less a little for promising less."""
        expected = {sentence.unit: _BY_PROMISE * sentence.signals["promise"] for sentence in sentences}
        known = {unit: self.reranker.relevance(self.logits[unit]) for unit in expected if unit in self.logits}
        level = fmean(known[unit] - expected[unit] for unit in known)
        return [
            sentence.knowing(relevance=known.get(sentence.unit, level + expected[sentence.unit]))
            for sentence in sentences
        ]


def as_read(unit: Unit) -> str:
    return f"{unit.heading}\n{unit.standing_alone}"
