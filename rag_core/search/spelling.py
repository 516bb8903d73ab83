"""Corrects typing errors in a query, with the library's own words as the dictionary."""

import re
from collections import Counter

from rapidfuzz.distance import DamerauLevenshtein

from rag_core.library.corpus import Corpus
from rag_core.search.candidates import look_up
from rag_core.text.terms import term_set, word_terms

_WORD = re.compile(r"(?<![A-Za-z0-9_./-])[A-Za-z]{5,}(?![A-Za-z0-9_/-])")
_MOST_WORDS = 6


def corrected(corpus: Corpus, text: str) -> str:
    """Corrects the text. Only a word that the library lacks is changed, and only to one that is a single slip away."""
    corrections: dict[str, str] = {}
    distinct_words = list(dict.fromkeys(_WORD.findall(text)))
    stems = {word: word_terms(word)[:1] for word in distinct_words[: 4 * _MOST_WORDS]}
    # One search for all the words finds most of them, which then need no search of their own.
    matches = look_up(corpus, {term for stem in stems.values() for term in stem}, len(stems))
    known_terms = {term for passage, _ in matches for term in term_set(passage.with_heading)}
    for word, stem in stems.items():
        if len(corrections) == _MOST_WORDS or known_terms.issuperset(stem) or look_up(corpus, stem, 1):
            continue
        # Nearer spellings come first, because two edits, which a swap of letters needs, match many more words.
        passages = [passage for edits in (1, 2) for passage, _ in look_up(corpus, stem, 20, edits=edits)]
        spellings = Counter(
            spelling.lower() for passage in passages for spelling in re.findall("[A-Za-z]+", passage.with_heading)
        )
        likely_meant = (spelling for spelling, _ in spellings.most_common() if _is_slip(word.lower(), spelling))
        corrections[word] = next(likely_meant, word)
    return _WORD.sub(lambda match: corrections.get(match[0], match[0]), text)


def _is_slip(typed: str, meant: str) -> bool:
    """In a short word, another letter usually makes another word: "lease" is no slip for "leave"."""
    is_other_word = len(typed) == len(meant) < 7 and sorted(typed) != sorted(meant)
    return typed[0] == meant[0] and not is_other_word and DamerauLevenshtein.distance(typed, meant, score_cutoff=1) == 1
