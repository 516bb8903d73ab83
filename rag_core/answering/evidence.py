"""Decides whether what search found is enough to answer from. docs/how-it-works.md explains the thresholds."""

from dataclasses import dataclass, field

from rag_core.answering.asking_for import asks_for_a_fact
from rag_core.models.reranker import probability
from rag_core.retrieval.hits import Hit
from rag_core.retrieval.searching import Results
from rag_core.text.language import language_of

# The reranker's logit that is just enough. It was trained on questions of fact, and undervalues answers to the rest.
_NEEDED_FOR_A_FACT = -2.0
_NEEDED_ACROSS_LANGUAGES = -2.4
_NEEDED_FOR_A_TASK = -5.0
_USUAL_COVERAGE = 0.45
_COVERAGE_WORTH = 5.0
_USUAL_CLOSENESS = 0.33
_CLOSENESS_WORTH = 8.0
_AMPLE = 5.0


@dataclass(frozen=True)
class Evidence:
    strength: float
    """How far it lies above the least that is enough, in logits."""
    measures: dict[str, float] = field(default_factory=dict)

    @property
    def is_enough(self) -> bool:
        return self.strength >= 0

    @property
    def is_beyond_doubt(self) -> bool:
        """Strong, and not resting on only some of the question's words."""
        return self.strength >= _AMPLE and self.measures.get("coverage", 0) >= 0.6

    @property
    def confidence(self) -> float:
        return probability(self.strength)


CERTAIN = Evidence(2 * _AMPLE)
"""For a provision that was found by its number."""


def weigh(results: Results, *, is_a_request: bool = True, caution: float = 0) -> Evidence:
    """An input that may not be a request at all gets no benefit of the doubt."""
    best = results.hits[:5]
    if not best:
        return Evidence(-_AMPLE)
    coverage = max(each.coverage for hit in best for each in [hit, *hit.duplicates])
    closeness = max(hit.closeness or 0 for hit in best)
    logits = [hit.logit for hit in results.hits if hit.logit is not None]
    if results.query.is_lookup and best[0].exactness == 1:
        strength = _AMPLE
    elif not logits:  # the reranker failed
        strength = 10 * max(coverage - 0.5, closeness - 0.45)
    elif is_a_request and (results.query.focus or not asks_for_a_fact(results.query.text)):
        is_measured = any(hit.closeness is not None for hit in best)
        strength = (
            max(logits)
            - _NEEDED_FOR_A_TASK
            + (_CLOSENESS_WORTH * (closeness - _USUAL_CLOSENESS) if is_measured else -1)
        )
    elif is_a_request and _is_in_another_language(best[0], results):
        strength = max(logits) - _NEEDED_ACROSS_LANGUAGES
    else:
        strength = max(logits) - _NEEDED_FOR_A_FACT + _COVERAGE_WORTH * (coverage - _USUAL_COVERAGE)
    strength -= caution
    measures = {"coverage": coverage, "closeness": closeness, "strength": strength}
    return Evidence(
        strength, measures | ({"best_logit": max(logits), "needed_logit": max(logits) - strength} if logits else {})
    )


def _is_in_another_language(hit: Hit, results: Results) -> bool:
    return language_of(hit.passage.with_heading) != results.query.language
