"""Hybrid search: keywords and vectors, fused into one order. `ranking` then reads the best passages' sentences."""

import statistics
from dataclasses import dataclass, field

from rag_core.library.corpus import Corpus
from rag_core.models.embedder import Embedder
from rag_core.reading.blocks import CONTENTS, REFERENCES, THANKS
from rag_core.schemas import Notice, SearchTrace
from rag_core.search.candidates import Report, find_candidates
from rag_core.search.duplicates import collapse
from rag_core.search.hits import Hit
from rag_core.search.query import Query, coverage
from rag_core.search.sentences import Candidate
from rag_core.text.terms import terms

TOP = 20
_CANDIDATES = 50
"""Keyword search and vector search are each asked for at least this many candidates."""
_KEYWORD_WEIGHT = 0.9
_EXACT_WEIGHT = 0.2
_LOOKUP_WEIGHT = 3.0
_FOCUS_WEIGHT = 0.05
_BACKGROUND_WEIGHT = 0.4
_NAMED_WEIGHT = 0.25
_ASIDE_COST = 0.3
_MEANING_IN_LAW = 3.0
_NAMES_OF_PARTS = {
    CONTENTS: frozenset(terms("contents 목차 차례")),
    REFERENCES: frozenset(terms("references bibliography cite citation 참고문헌 문헌 인용")),
    THANKS: frozenset(terms("acknowledgements acknowledgments acknowledge thank fund funder grant 감사 사사 연구비")),
}


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    """The distinct passages, best first."""
    notices: list[Notice]
    seconds: dict[str, float]
    embedder: Embedder | None = None
    """The embedder whose vectors the hits carry. It is None where the settings ask for keywords alone."""
    sentences: list[Candidate] = field(default_factory=list)
    """The sentences, best first. The list is empty until they are ranked."""

    @property
    def relevance(self) -> float:
        return self.sentences[0].signals["relevance"] if self.sentences else 0

    @property
    def closeness(self) -> float:
        return max((hit.coverage if hit.closeness is None else hit.closeness for hit in self.hits), default=0)

    def top(self, k: int = TOP) -> list[Hit]:
        """Returns the best `k` hits. Copies and translations come last, and only if there is room."""
        return [*self.hits, *(duplicate for hit in self.hits for duplicate in hit.duplicates)][:k]

    def trace(self) -> SearchTrace:
        candidates = [hit.traced() for hit in self.hits]
        candidates += [duplicate.traced(duplicate_of=hit) for hit in self.hits for duplicate in hit.duplicates]
        return SearchTrace(query=self.query.text, candidates=candidates, seconds=self.seconds)


def hybrid_search(corpus: Corpus, query: Query, k: int = TOP) -> Results:
    report = Report()
    if not corpus.documents or not query.text.strip():
        return Results(query, [], [], {})
    hits, embedder = find_candidates(corpus, query, max(k, _CANDIDATES), report)
    with report.stage("fusion"):
        hits = collapse(_fused(hits, query), query.language, embedder.closeness)
        hits.sort(key=lambda hit: is_aside(hit, query))
        for rank, hit in enumerate(hits, 1):
            hit.fused_rank = rank
    uses_vectors = corpus.settings.search != "keyword"
    return Results(query, hits, report.notices, report.seconds, embedder if uses_vectors else None)


def in_turns(lead: list[Hit], of_lead: int, second: list[Hit], of_second: int) -> list[Hit]:
    """Interleaves two lists: `of_lead` hits from one, then `of_second` from the other. Each passage comes once."""
    distinct: dict[int, Hit] = {}
    for turn in range(max(len(lead), len(second))):
        for hit in lead[turn * of_lead : (turn + 1) * of_lead] + second[turn * of_second : (turn + 1) * of_second]:
            distinct.setdefault(hit.passage.id, hit)
    return list(distinct.values())


def _fused(hits: list[Hit], query: Query) -> list[Hit]:
    """Gives each hit its fused score, and sorts the hits by it.

    Scores are added, not ranks, so that a half of the search which found nothing good has no say.

    Keywords count for as much of the query as the best passage holds: fully for a question in the document's
    words, hardly at all for one in another language.
    """
    best_keyword = max((hit.keyword_score or 0 for hit in hits), default=0) or 1
    keyword_weight = _KEYWORD_WEIGHT * max((hit.coverage for hit in hits), default=0)
    # A passage still waiting for its vector is taken to be as close as the better of the others.
    known_closeness = sorted((hit.closeness for hit in hits if hit.closeness is not None), reverse=True)
    usual_closeness = statistics.median(known_closeness[:10]) if known_closeness else 0
    background = {term: 1 / (1 + sum(term in hit.terms for hit in hits)) ** 0.5 for term in query.background}
    background_coverage = {hit: coverage(background, hit.terms) for hit in hits}
    best_background = max([0.3, *background_coverage.values()])
    for hit in hits:
        closeness = usual_closeness if hit.closeness is None else hit.closeness
        hit.fused = (
            closeness * (_MEANING_IN_LAW if query.is_for_a_rule else 1)
            + keyword_weight * (hit.keyword_score or 0) / best_keyword
            + (_LOOKUP_WEIGHT if query.is_lookup else _EXACT_WEIGHT) * hit.exactness
            + (_FOCUS_WEIGHT if hit.passage.document in query.focus else 0)
            + _BACKGROUND_WEIGHT * background_coverage[hit] / best_background
            + (_NAMED_WEIGHT if hit.passage.document in query.likeliest else 0)
            + query.favoured.get(hit.passage.id, 0)
            - _penalty(hit, query)
        )
    return sorted(hits, key=lambda hit: (-hit.fused, hit.passage.id))


def _penalty(hit: Hit, query: Query) -> float:
    """Returns what a passage loses as an act's footnote and, in a search for a rule, for being in no provision."""
    if query.is_lookup:
        return 0
    penalty = _ASIDE_COST if hit.passage.kind == "act" and hit.passage.is_note else 0.0
    if query.is_for_a_rule and not hit.passage.provision:
        penalty += _ASIDE_COST
    return penalty


def is_aside(hit: Hit, query: Query) -> bool:
    """Contents, references and thanks share a document's words and state nothing, so they must be asked for."""
    part = hit.passage.back_matter
    return bool(part) and not query.is_lookup and _NAMES_OF_PARTS[part].isdisjoint(query.terms)
