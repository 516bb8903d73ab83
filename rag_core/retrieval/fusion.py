"""One order from the two halves of search."""

import statistics

from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query, coverage

_KEYWORD_WEIGHT = 0.9
_EXACT_WEIGHT = 0.2
_LOOKUP_WEIGHT = 3.0
_FOCUS_WEIGHT = 0.05
_BACKGROUND_WEIGHT = 0.4
_NAMED_WEIGHT = 0.25
_ASIDE_COST = 0.3
_MEANING_IN_LAW = 3.0


def fuse(hits: list[Hit], query: Query) -> list[Hit]:
    """Adds scores, not ranks, so that a half which found nothing good has no say.

    Keywords count for as much of the query as the best passage holds: fully for a question in the document's
    words, hardly at all for one in another language.
    """
    best_keyword = max((hit.keyword_score or 0 for hit in hits), default=0) or 1
    keyword_weight = _KEYWORD_WEIGHT * max((hit.coverage for hit in hits), default=0)
    # A passage still waiting for its vector is taken to be as close as the better of the others.
    known = sorted((hit.closeness for hit in hits if hit.closeness is not None), reverse=True)
    usual = statistics.median(known[:10]) if known else 0
    background = {term: 1 / (1 + sum(term in hit.terms for hit in hits)) ** 0.5 for term in query.background}
    shared = {hit: coverage(background, hit.terms) for hit in hits}
    most_shared = max([0.3, *shared.values()])
    for hit in hits:
        hit.fused = (
            (usual if hit.closeness is None else hit.closeness) * (_MEANING_IN_LAW if query.is_for_a_rule else 1)
            + keyword_weight * (hit.keyword_score or 0) / best_keyword
            + (_LOOKUP_WEIGHT if query.is_lookup else _EXACT_WEIGHT) * hit.exactness
            + _FOCUS_WEIGHT * (hit.passage.document in query.focus)
            + _BACKGROUND_WEIGHT * shared[hit] / most_shared
            + _NAMED_WEIGHT * (hit.passage.document in query.likeliest)
            + query.favoured.get(hit.passage.id, 0)
            - (
                0
                if query.is_lookup
                else _ASIDE_COST * (_is_aside(hit) + (query.is_for_a_rule and not hit.passage.provision))
            )
        )
    return sorted(hits, key=lambda hit: (-hit.fused, hit.passage.id))


def _is_aside(hit: Hit) -> bool:
    """An act's contents and notes on amendments share every provision's words, and state no rule."""
    passage = hit.passage
    return passage.kind == "act" and (passage.is_note or any(part.callout == "contents" for part in passage.parts))
