"""Spends the cross-encoder where there is doubt: a few candidates first, and more only if none is clearly right."""

from rag_core.models.reranker import Reranker
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query

_STEP = 3
_CLEARLY_RIGHT = 0.0
_HIGH_SCORE = 6.0
CLOSE_BEHIND = 3.0
"""A passage this close behind the best is still quoted from."""
_FUSED_WEIGHT = 12.0


def rerank(hits: list[Hit], query: Query, reranker: Reranker, deepest: int) -> list[Hit]:
    scored: list[Hit] = []
    for hit in hits[:deepest]:
        if _is_settled(scored, hit):
            break
        [hit.logit] = reranker.logits(query.text, [hit.passage.with_heading])
        scored.append(hit)
    return sorted(scored, key=merit, reverse=True) + hits[len(scored) :]


def _is_settled(scored: list[Hit], next_hit: Hit) -> bool:
    """One is clearly right, and either the round is over or the next would not beat it even with a high score."""
    if not any((hit.logit or 0) >= _CLEARLY_RIGHT for hit in scored):
        return False
    best = max(scored, key=merit)
    hoped_for = max(_HIGH_SCORE, (best.logit or 0) + CLOSE_BEHIND)
    return len(scored) % _STEP == 0 or merit(best) >= hoped_for + _FUSED_WEIGHT * next_hit.fused


def merit(hit: Hit) -> float:
    """The cross-encoder's logit with the fused score. Alone, it misjudges terse questions and exact identifiers."""
    return (hit.logit or 0) + _FUSED_WEIGHT * hit.fused
