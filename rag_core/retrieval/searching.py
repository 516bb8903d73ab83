"""One search, from a query to passages in their fused order. `ranking` then reads their sentences."""

from dataclasses import dataclass, field

from rag_core.library.library import Library
from rag_core.models.embedder import Embedder
from rag_core.retrieval.candidates import Report, find_candidates
from rag_core.retrieval.duplicates import collapse
from rag_core.retrieval.fusion import fuse
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query
from rag_core.retrieval.signals import Candidate
from rag_core.schemas import Notice, SearchTrace

TOP = 20
_CANDIDATES = 50
"""From each half."""


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    """Best first, each distinct."""
    notices: list[Notice]
    seconds: dict[str, float]
    embedder: Embedder | None = None
    """The one whose vectors the hits carry. None where the settings ask for keywords alone."""
    sentences: list[Candidate] = field(default_factory=list)
    """Best first, once they are ranked."""

    @property
    def relevance(self) -> float:
        return self.sentences[0].signals["relevance"] if self.sentences else 0

    @property
    def closeness(self) -> float:
        return max((hit.coverage if hit.closeness is None else hit.closeness for hit in self.hits), default=0)

    def top(self, k: int = TOP) -> list[Hit]:
        """Copies and translations come last, and only if there is room."""
        return [*self.hits, *(duplicate for hit in self.hits for duplicate in hit.duplicates)][:k]

    def trace(self) -> SearchTrace:
        candidates = [hit.traced() for hit in self.hits]
        candidates += [duplicate.traced(duplicate_of=hit) for hit in self.hits for duplicate in hit.duplicates]
        return SearchTrace(query=self.query.text, candidates=candidates, seconds=self.seconds)


def search(library: Library, query: Query, revisions: list[int], k: int = TOP) -> Results:
    report = Report()
    if not revisions or not query.text.strip():
        return Results(query, [], [], {})
    hits, embedder = find_candidates(library, query, revisions, max(k, _CANDIDATES), report)
    with report.stage("fusion"):
        hits = collapse(fuse(hits, query), query.language, embedder.closeness)
        for rank, hit in enumerate(hits, 1):
            hit.fused_rank = rank
    return Results(
        query, hits, report.notices, report.seconds, None if library.settings.search == "keyword" else embedder
    )


def in_turns(lead: list[Hit], of_lead: int, second: list[Hit], of_second: int) -> list[Hit]:
    """So many from one list, then so many from the other, and each passage once."""
    distinct: dict[int, Hit] = {}
    for n in range(max(len(lead), len(second))):
        for hit in lead[n * of_lead : (n + 1) * of_lead] + second[n * of_second : (n + 1) * of_second]:
            distinct.setdefault(hit.passage.id, hit)
    return list(distinct.values())
