"""Merges near-identical passages, and translations of one page, so that they count once."""

from collections.abc import Callable
from itertools import product

import numpy as np
from rapidfuzz import fuzz

from rag_core.messages import Language
from rag_core.search.hits import Hit
from rag_core.text.language import language_of
from rag_core.text.normalising import numbers
from rag_core.text.terms import term_set
from rag_core.text.word_classes import NEGATION

_SAME_LETTERS = 92
_SURE_TRANSLATION = 0.76
_LIKELY_TRANSLATION = 0.58
"""This closeness is enough between two documents that already share a sure translation."""


def collapse(hits: list[Hit], language: Language, closeness: Callable[[float], float]) -> list[Hit]:
    """Merges duplicates among hits that come best first.

    The hit that is kept takes the better place of the two, and lists the other in its `duplicates`.
    """
    distinct: list[Hit] = []
    # Two contracts from one template differ in a word or a figure, and that is the part that matters.
    by_terms: dict[frozenset[str], list[Hit]] = {}
    for hit in hits:
        same_terms = by_terms.setdefault(term_set(hit.passage.with_heading), [])
        originals = (earlier for earlier in same_terms if _is_copy(hit.passage.text, earlier.passage.text))
        if original := next(originals, None):
            original.duplicates.append(hit)
        else:
            same_terms.append(hit)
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
    """Pairs passages in another language with their translations in `language`. Each is in at most one pair."""
    native: list[Hit] = []
    foreign: list[Hit] = []
    for hit in hits:
        if hit.vector is None:
            continue
        if language_of(hit.passage.with_heading) == language:
            native.append(hit)
        else:
            foreign.append(hit)
    if not (native and foreign):
        return []
    foreign_vectors = np.array([hit.vector for hit in foreign])
    native_vectors = np.array([hit.vector for hit in native])
    # This avoids `@`, because the threads of NumPy's BLAS would spin on the cores that the models need next.
    cosines = np.einsum("fi,ni->fn", foreign_vectors, native_vectors)
    close_pairs = []
    for (foreign_hit, native_hit), cosine in zip(product(foreign, native), cosines.ravel().tolist(), strict=True):
        similarity = closeness(cosine)
        if similarity >= _LIKELY_TRANSLATION and foreign_hit.passage.document != native_hit.passage.document:
            close_pairs.append((similarity, foreign_hit, native_hit))
    paired_documents: set[tuple[int, int]] = set()
    paired_passages: set[int] = set()
    translations = []
    for similarity, foreign_hit, native_hit in sorted(close_pairs, key=lambda pair: -pair[0]):
        documents = (foreign_hit.passage.document, native_hit.passage.document)
        passage_ids = {foreign_hit.passage.id, native_hit.passage.id}
        is_close_enough = similarity >= _SURE_TRANSLATION or documents in paired_documents
        if is_close_enough and not passage_ids & paired_passages and _figures_agree(foreign_hit, native_hit):
            paired_documents.add(documents)
            paired_passages |= passage_ids
            translations.append((foreign_hit, native_hit))
    return translations


def _figures_agree(hit: Hit, other: Hit) -> bool:
    """A translation may spell a number out, but it does not give a different one."""
    figures, other_figures = numbers(hit.passage.text), numbers(other.passage.text)
    return figures <= other_figures or other_figures <= figures
