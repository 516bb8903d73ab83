"""Mends typing errors in a query, with the library's own words as the dictionary."""

import re
from collections import Counter

from rapidfuzz.distance import DamerauLevenshtein

from rag_core.library.corpus import Corpus
from rag_core.search.candidates import look_up
from rag_core.text.terms import terms, word_terms

_WORD = re.compile(r"(?<![A-Za-z0-9_./-])[A-Za-z]{5,}(?![A-Za-z0-9_/-])")
_MOST_WORDS = 6


def corrected(corpus: Corpus, text: str) -> str:
    """Only a word that the library lacks is changed, and only to one that is a single slip away."""
    mended: dict[str, str] = {}
    stems = {word: word_terms(word)[:1] for word in list(dict.fromkeys(_WORD.findall(text)))[: 4 * _MOST_WORDS]}
    # One search for them all finds most of the words, which then need none of their own.
    best = look_up(corpus, {term for stem in stems.values() for term in stem}, len(stems))
    found = {term for passage, _ in best for term in terms(passage.with_heading)}
    for word, stem in stems.items():
        if len(mended) == _MOST_WORDS or found.issuperset(stem) or look_up(corpus, stem, 1):
            continue
        # Nearer spellings first: two edits, which a swap of letters needs, match many more words.
        passages = [passage for edits in (1, 2) for passage, _ in look_up(corpus, stem, 20, edits=edits)]
        seen = Counter(other.lower() for passage in passages for other in re.findall("[A-Za-z]+", passage.with_heading))
        mended[word] = next((other for other, _ in seen.most_common() if _is_slip(word.lower(), other)), word)
    return _WORD.sub(lambda match: mended.get(match[0], match[0]), text)


def _is_slip(typed: str, meant: str) -> bool:
    """In a short word, another letter usually makes another word: "lease" is no slip for "leave"."""
    is_other_word = len(typed) == len(meant) < 7 and sorted(typed) != sorted(meant)
    return typed[0] == meant[0] and not is_other_word and DamerauLevenshtein.distance(typed, meant, score_cutoff=1) == 1
