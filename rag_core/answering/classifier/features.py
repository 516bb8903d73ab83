"""What the classifier sees of a request, and of each of its words."""

import re
import unicodedata
from itertools import combinations, pairwise

from rag_core.reading.references.mentions import find_mentions
from rag_core.search.naming import KINDS_OF_DOCUMENT
from rag_core.text.terms import STOP_WORDS, terms, without_particle
from rag_core.text.word_classes import EVERY, IMPLIED_NEGATION, NEGATION, PRONOUN

_WORD = re.compile(r"[\w']+")
_EDGE_MARKS = '.,;:!?()"“”‘’~'


def of_request(text: str) -> list[list[str]]:
    """Gives three groups, each of which is weighed as a whole: its letters, its phrases and its shape."""
    shape, text = _shape(text), re.sub(r"\d+", "0", text.lower().replace("’", "'"))
    edged = ["^", *_WORD.findall(text), "$"]
    phrases = [*edged[1:-1], *(f"{first} {second}" for first, second in pairwise(edged))]
    phrases += [f"-{edged[-2][-length:]}" for length in (1, 2, 3)]
    return [
        [f"letters {run}" for word in text.split() for run in _letter_runs(word)],
        [f"phrase {phrase}" for phrase in phrases],
        [f"shape {name}" for name in shape],
    ]


def of_words(words: list[str], label: str) -> list[list[str]]:
    """Gives the features of each word. Its neighbours say most about a word that no example has."""
    plain = ["^", "^", *(re.sub(r"\d+", "0", bare(word).lower()) for word in words), "$", "$"]
    names_a_kind = [not KINDS_OF_DOCUMENT.isdisjoint(terms(word)) for word in plain]
    rows = []
    for n, word in enumerate(words):
        second_before, before, own, after, second_after = plain[n : n + 5]
        near = [f"word {own}", f"before {before}", f"after {after}", f"stem {without_particle(own)}"]
        near += [f"ending {own[-1:]}", f"ending before {before[-1:]}", "any"]
        near += [f"kind of document {place} {names_a_kind[n + place]}" for place in (1, 2, 3)]
        rows.append(
            [
                *near,
                *(f"{label} {feature}" for feature in near),
                *(f"second before {second_before}", f"second after {second_after}"),
                *(f"pair before {second_before} {before}", f"pair after {after} {second_after}"),
                *(f"with before {before} {own}", f"with after {own} {after}"),
                *(f"start {own[:length]}" for length in (1, 2, 4)),
                *(f"end {own[-length:]}" for length in (2, 3)),
                *(f"start after {after[:2]}", f"end before {before[-2:]}", f"end after {after[-1:]}"),
                f"capital {n > 0 and word[:1].isupper()}",
                f"file name {bool(re.search(r'[_.][a-z0]', own))}",
            ]
        )
    return rows


def bare(word: str) -> str:
    return word.strip(_EDGE_MARKS)


def _shape(text: str) -> list[str]:
    """Gives its length, and the closed classes of words and the notation that it has, alone and in pairs."""
    words = _WORD.findall(text.lower())
    signs = {
        "question mark": text.endswith("?"),
        "only small words": all(word in STOP_WORDS for word in words),
        "negation": NEGATION.search(text) or IMPLIED_NEGATION.search(text),
        "every": EVERY.search(text),
        "pronoun": PRONOUN.search(text),
        "provision": find_mentions(text),
        "kind of document": not KINDS_OF_DOCUMENT.isdisjoint(terms(text)),
    }
    found = [name for name, is_there in signs.items() if is_there]
    length = min(len(words), 4) if len(words) < 6 else min(len(words) // 3 * 3, 12)
    return [f"{length} words", *found, *(f"{first} & {second}" for first, second in combinations(found, 2))]


def _letter_runs(word: str) -> list[str]:
    """Gives runs of two to four letters. Korean syllables are taken apart, so that 고마워 meets 고맙다."""
    word = f" {unicodedata.normalize('NFD', word)} "
    return [word[start : start + length] for length in (2, 3, 4) for start in range(len(word) - length + 1)]
