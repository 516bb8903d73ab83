"""One search, from a query to ranked passages."""

from dataclasses import dataclass

from rag_core.library.library import Library
from rag_core.models.reranker import Reranker
from rag_core.retrieval.candidates import Report, find_candidates
from rag_core.retrieval.duplicates import collapse
from rag_core.retrieval.fusion import fuse
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query
from rag_core.retrieval.reranking import rerank
from rag_core.schemas import Notice, SearchTrace

TOP = 20
_KEPT_IN_PLACE = 3
_CANDIDATES = 50
"""From each half."""


@dataclass(frozen=True)
class Results:
    query: Query
    hits: list[Hit]
    """Best first, each distinct."""
    notices: list[Notice]
    seconds: dict[str, float]

    def top(self, k: int = TOP) -> list[Hit]:
        """Copies and translations come last, and only if there is room."""
        return [*self.hits, *(duplicate for hit in self.hits for duplicate in hit.duplicates)][:k]

    def trace(self) -> SearchTrace:
        candidates = [hit.traced() for hit in self.hits]
        candidates += [duplicate.traced(duplicate_of=hit) for hit in self.hits for duplicate in hit.duplicates]
        return SearchTrace(query=self.query.text, candidates=candidates, seconds=self.seconds)


def search(
    library: Library,
    reranker: Reranker | None,
    query: Query,
    revisions: list[int],
    k: int = TOP,
    *,
    most_reranked: int = _CANDIDATES,
) -> Results:
    report = Report()
    if not revisions or not query.text.strip():
        return Results(query, [], [], {})
    hits, embedder = find_candidates(library, query, revisions, max(k, _CANDIDATES), report)
    with report.stage("fusion"):
        hits = collapse(fuse(hits, query), query.language, embedder.closeness)
        for rank, hit in enumerate(hits, 1):
            hit.fused_rank = rank
    with report.stage("rerank", "The passages could not be reranked, so their order is rougher."):
        hits = rerank(hits, query, reranker, min(most_reranked, library.settings.rerank_depth)) if reranker else hits
    return Results(query, _pages_in_turn(hits), report.notices, report.seconds)


def _pages_in_turn(hits: list[Hit]) -> list[Hit]:
    """A passage opens its whole page, so past the best few, another page is worth more than the same one again."""
    seen: set[tuple[int, int | None, str]] = set()
    repeats = set()
    for rank, hit in enumerate(hits):
        place = hit.passage.revision, hit.passage.page, hit.passage.provision
        if rank >= _KEPT_IN_PLACE and hit.passage.page and place in seen:
            repeats.add(hit)
        seen.add(place)
    return sorted(hits[:TOP], key=lambda hit: hit in repeats) + hits[TOP:]
