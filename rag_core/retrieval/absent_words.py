"""The words of a question that no document in scope uses."""

import re

from rag_core.library.library import Library
from rag_core.retrieval.candidates import look_up
from rag_core.retrieval.searching import Results
from rag_core.retrieval.spelling import corrected
from rag_core.text.language import language_of
from rag_core.text.terms import terms, without_particle, word_terms, words

_EVERYDAY = frozenset(
    terms(
        """many much long often get got need want know tell show give find use make work mean like allow ok okay else
        other
        same instead also just still really way example step help explain thing stuff kind sort happen take say said
        more
        without not no yes all each every up out off under over after before since best good default anything something
        방법 이유 설명 내용 기본 가능 경우 정도 최대 최소 관련 며칠 혹시 그냥 지금 다른"""
    )
)
_MEASURE = re.compile(r"\w+-(?:year|month|week|day|hour)s?(?:-olds?)?")
"""A rule gives the range, and the question a value in it."""
_KOREAN_PREDICATE = re.compile(r"[요다까게고면서해돼됨함임냐니나지줘법데때듯어아야러려진된한할는은음림]$|^몇")


def absent_words(library: Library, question: str, results: Results, revisions: list[int]) -> list[str]:
    """Only where the documents are in the word's language, and never a word that any question might use."""
    hits = results.top(2 * len(results.hits))
    seen = frozenset().union(*(hit.terms for hit in hits))
    language = language_of(hits[0].passage.with_heading)
    found = []
    for word in dict.fromkeys(words(question)):
        is_korean = language_of(word) == "ko"
        stem, of_word = without_particle(word), word_terms(word)[:1]
        is_comparable = language == "ko" if is_korean else language == "en" or results.query.language == "ko"
        if not is_comparable or not of_word or of_word[0] in _EVERYDAY | seen or _may_be_shorthand(stem, seen):
            continue
        is_no_subject = _KOREAN_PREDICATE.search(stem) if is_korean else _MEASURE.fullmatch(stem)
        if not is_no_subject and not look_up(library, of_word, revisions, 1):
            found.append(stem)
    return [word for word in found if corrected(library, word, revisions) == word]  # a typing error is no subject


def _may_be_shorthand(word: str, seen: frozenset[str]) -> bool:
    """As "db", "k8s", "비번", or "config" for "configuration"."""
    is_clipped = word.islower() and any(term.startswith(word) for term in seen)
    return len(word) < 3 or is_clipped or re.fullmatch(r"\d+|[a-z]\d+[a-z]", word) is not None
