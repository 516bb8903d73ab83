"""Spends the cross-encoder where there is doubt: a few candidates first, and more only if none is clearly right."""

from rag_core.models.reranker import Reranker
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.query import Query

_STEP = 3
_CLEARLY_RIGHT = 0.0
_FUSED_WEIGHT = 12.0


def rerank(hits: list[Hit], query: Query, reranker: Reranker, deepest: int) -> list[Hit]:
    scored: list[Hit] = []
    for depth in range(_STEP, deepest + _STEP, _STEP):
        batch = hits[len(scored) : min(depth, deepest)]
        for hit, logit in zip(
            batch, reranker.logits(query.text, [hit.passage.with_heading for hit in batch]), strict=True
        ):
            hit.logit = logit
        scored += batch
        if any((hit.logit or 0) >= _CLEARLY_RIGHT for hit in scored):
            break
    return sorted(scored, key=merit, reverse=True) + hits[len(scored) :]


def merit(hit: Hit) -> float:
    """The cross-encoder's logit with the fused score. Alone, it misjudges terse questions and exact identifiers."""
    return (hit.logit or 0) + _FUSED_WEIGHT * hit.fused
