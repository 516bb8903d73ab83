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
    """The chance that this sentence is the answer, given that one of the reranked sentences is."""

    def knowing(self, **signals: float) -> "Candidate":
        """Returns a copy that has these signals too."""
        return Candidate(self.unit, self.hit, {**self.signals, **signals}, self.chance)


def candidates_in(
    hits: list[Hit], query: Query, rarity: dict[str, float], embedder: Embedder | None
) -> list[Candidate]:
    """Returns the quotable sentences of the hits, each with the signals that need no reranker.

    Without vectors, the share of the question's words stands in for closeness in meaning.
    """
    own_rarity = query.own(rarity)
    candidates = []
    for rank, hit in enumerate(hits):
        for position, unit in enumerate(quotable(hit.passage)):
            unit_terms = terms(unit.standing)
            signals = {
                "passage_rank": math.log1p(rank),
                "coverage": coverage(own_rarity, unit_terms),
                "exactness": query.exactness(unit_terms, unit.text),
                "length": math.log(weight(unit.text) + 10),
                "opens_passage": position == 0,
                "is_question": unit.text.rstrip("*_").endswith("?"),
                "closeness": coverage(rarity, unit_terms) * _CLOSENESS_OF_ALL_WORDS,
                "passage_closeness": coverage(rarity, hit.terms) * _CLOSENESS_OF_ALL_WORDS,
                "heading_closeness": coverage(rarity, terms(unit.heading)) * _CLOSENESS_OF_ALL_WORDS,
            }
            candidates.append(Candidate(unit, hit, signals))
    if embedder and candidates:
        with suppress(ModelError):  # search has already said that it went by keyword alone
            return _with_meaning(candidates, query, embedder)
    return candidates


def _with_meaning(candidates: list[Candidate], query: Query, embedder: Embedder) -> list[Candidate]:
    """Sets the closeness signals from vectors. A passage that has no vector gets the mean of its sentences'."""
    query_vector = sum(map(embedder.embed_query, query.wordings)) / len(query.wordings)
    sentence_vectors = embedder.embed_sentences([candidate.unit.standing_alone for candidate in candidates])
    heading_vectors = embedder.embed_sentences([_title(candidate.unit) for candidate in candidates])
    passage_vectors = {}
    for hit in dict.fromkeys(candidate.hit for candidate in candidates):
        if hit.vector is None:
            is_in_passage = [candidate.hit is hit for candidate in candidates]
            passage_vectors[hit] = normalised(sentence_vectors[is_in_passage].mean(0))
        else:
            passage_vectors[hit] = hit.vector
    return [
        candidate.knowing(
            closeness=embedder.closeness(float(sentence_vector @ query_vector)),
            passage_closeness=embedder.closeness(float(passage_vectors[candidate.hit] @ query_vector)),
            heading_closeness=embedder.closeness(float(heading_vector @ query_vector)),
        )
        for candidate, sentence_vector, heading_vector in zip(
            candidates, sentence_vectors, heading_vectors, strict=True
        )
    ]


def _title(unit: Unit) -> str:
    return unit.heading.rpartition(" > ")[2] or unit.passage.source


@dataclass(frozen=True)
class Relevance:
    """Remembers the reranker's logit for each sentence that it has read, averaged over the query's wordings."""

    reranker: Reranker
    wordings: list[str]
    logits: dict[Unit, float] = field(default_factory=dict)

    def unread(self, sentences: list[Candidate]) -> list[Candidate]:
        return [sentence for sentence in sentences if sentence.unit not in self.logits]

    def read(self, sentences: list[Candidate]) -> None:
        units = [sentence.unit for sentence in self.unread(sentences)]
        logits = iter(
            self.reranker.logits_of([(wording, as_read(unit)) for unit in units for wording in self.wordings])
        )
        self.logits.update({unit: fmean(next(logits) for _ in self.wordings) for unit in units})

    def of(self, sentences: list[Candidate]) -> list[Candidate]:
        """Gives each sentence its `relevance` signal.

        An unread sentence is taken to be as relevant as the others, less a little for promising less.
        """
        expected = {sentence.unit: _BY_PROMISE * sentence.signals["promise"] for sentence in sentences}
        known = {unit: self.reranker.relevance(self.logits[unit]) for unit in expected if unit in self.logits}
        level = fmean(known[unit] - expected[unit] for unit in known)
        return [
            sentence.knowing(relevance=known.get(sentence.unit, level + expected[sentence.unit]))
            for sentence in sentences
        ]


def as_read(unit: Unit) -> str:
    """Returns the text that the reranker reads for a sentence."""
    return f"{unit.heading}\n{unit.standing_alone}"
