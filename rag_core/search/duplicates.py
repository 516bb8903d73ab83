"""Near-identical passages, and translations of one page, count once."""

from collections.abc import Callable
from itertools import product

import numpy as np
from rapidfuzz import fuzz

from rag_core.messages import Language
from rag_core.search.hits import Hit
from rag_core.text.language import language_of
from rag_core.text.normalising import numbers
from rag_core.text.terms import terms
from rag_core.text.word_classes import NEGATION

_SAME_LETTERS = 92
_SURE_TRANSLATION = 0.76
_LIKELY_TRANSLATION = 0.58
"""Enough between two documents that already share a sure one."""


def collapse(hits: list[Hit], language: Language, closeness: Callable[[float], float]) -> list[Hit]:
    """Takes hits best first. The one kept stands at the better place of the two, and lists the other."""
    distinct: list[Hit] = []
    # Two contracts from one template differ in a word or a figure, and that is the part that matters.
    by_words: dict[frozenset[str], list[Hit]] = {}
    for hit in hits:
        alike = by_words.setdefault(frozenset(terms(hit.passage.with_heading)), [])
        if original := next((kept for kept in alike if _is_copy(hit.passage.text, kept.passage.text)), None):
            original.duplicates.append(hit)
        else:
            alike.append(hit)
            distinct.append(hit)
    for foreign, native in _translations(distinct, language, closeness):
        distinct = [hit for hit in distinct if hit is not foreign]
        native.duplicates += [foreign, *foreign.duplicates]
        native.fused = max(native.fused, foreign.fused)
        foreign.duplicates = []
    return sorted(distinct, key=lambda hit: -hit.fused)


def _is_copy(text: str, other: str) -> bool:
    is_near = fuzz.ratio(text, other, score_cutoff=_SAME_LETTERS)
    return bool(is_near) and NEGATION.findall(text.lower()) == NEGATION.findall(other.lower())


def _translations(hits: list[Hit], language: Language, closeness: Callable[[float], float]) -> list[tuple[Hit, Hit]]:
    native: list[Hit] = []
    foreign: list[Hit] = []
    for hit in (hit for hit in hits if hit.vector is not None):
        (native if language_of(hit.passage.with_heading) == language else foreign).append(hit)
    if not (native and foreign):
        return []
    # Not `@`: the threads of NumPy's BLAS would spin on the cores that the models need next.
    cosines = np.einsum("fi,ni->fn", *(np.array([hit.vector for hit in side]) for side in (foreign, native)))
    pairs = [
        (similarity, one, other)
        for (one, other), cosine in zip(product(foreign, native), cosines.ravel().tolist(), strict=True)
        if (similarity := closeness(cosine)) >= _LIKELY_TRANSLATION and one.passage.document != other.passage.document
    ]
    twins: set[tuple[int, int]] = set()
    paired: set[int] = set()
    found = []
    for similarity, one, other in sorted(pairs, key=lambda pair: -pair[0]):
        documents, ids = (one.passage.document, other.passage.document), {one.passage.id, other.passage.id}
        if (similarity >= _SURE_TRANSLATION or documents in twins) and not ids & paired and _figures_agree(one, other):
            twins.add(documents)
            paired |= ids
            found.append((one, other))
    return found


def _figures_agree(hit: Hit, other: Hit) -> bool:
    """A translation may spell a number out, but it does not give a different one."""
    ours, theirs = numbers(hit.passage.text), numbers(other.passage.text)
    return ours <= theirs or theirs <= ours
