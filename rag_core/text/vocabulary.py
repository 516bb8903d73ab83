"""What the words of headers and questions mean, from vocabulary.toml.

An embedder cannot do this alone: it puts "profit" nearer to Revenue than it puts "revenue" to Amount.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rag_core.text.normalising import plain_forms
from rag_core.text.quantities import MONTHS
from rag_core.text.terms import stem

WORD = re.compile(r"[가-힣]+|\d+|[^\W\d_가-힣]+|%")
_IN_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PLURAL_OF_INITIALS = re.compile(r"(?<=[A-Z]{2})s\b")
_LONGEST_PHRASE = 3


class Piece(NamedTuple):
    """A stretch of a name. Its `key` has no spaces, case, abbreviations or English endings."""

    start: int
    end: int
    key: str


@lru_cache(maxsize=20_000)
def key_of(text: str) -> str:
    written = (word.casefold() for word in WORD.findall(_PLURAL_OF_INITIALS.sub("", plain_forms(text))))
    words = (_file()["abbreviations"].get(word, word) for word in written)
    return "".join(word[:3] if word in MONTHS else stem(word).lstrip("0") or word for word in words)


def meanings_of(key: str) -> frozenset[str]:
    return _meanings().get(key, frozenset())


def is_listed(name: str, key: str) -> bool:
    return key in _list(name)


def spaced(name: str) -> str:
    return _IN_CAMEL_CASE.sub(" ", plain_forms(name))


def pieces_of(name: str) -> Iterator[Piece]:
    """Yields a name's words and runs of words.

    Korean joins its nouns, so any two or more syllables inside a Korean word are a piece too.
    """
    words = list(WORD.finditer(name))[:12]
    for index, word in enumerate(words):
        for last in words[index : index + _LONGEST_PHRASE]:
            yield Piece(word.start(), last.end(), key_of(name[word.start() : last.end()]))
        if "가" <= word[0][0] <= "힣":
            cuts = range(word.start(), min(word.end(), word.start() + 12) + 1)
            for start in cuts:
                for end in cuts:
                    if 1 < end - start < len(word[0]):
                        yield Piece(start, end, name[start:end])
            if len(word[0]) > 2 and word[0][-1] in "일율률액비료":  # These suffixes say what kind of value it is.
                yield Piece(word.end() - 1, word.end(), f"-{word[0][-1]}")


@lru_cache(maxsize=20_000)
def meanings_in(name: str) -> frozenset[str]:
    return frozenset(meaning for piece in pieces_of(spaced(name)) for meaning in meanings_of(piece.key))


@lru_cache(maxsize=20_000)
def is_a(kind: str, name: str) -> bool:
    return not meanings_in(name).isdisjoint(of_kind(kind))


@lru_cache(maxsize=20_000)
def is_qualified(name: str) -> bool:
    """Says whether a word of the name narrows it, as Tax does in Tax Amount. A word for any spending does not."""
    by_piece = (meanings_of(piece.key) for piece in pieces_of(spaced(name)))
    return any("spending" not in meanings and not meanings.isdisjoint(of_kind("qualifier")) for meanings in by_piece)


def of_kind(kind: str) -> list[str]:
    return str(_file()["kinds"][kind]).split()


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _keys(words: str) -> list[str]:
    return [word if word.startswith("-") else key_of(word) for word in words.split()]


@cache
def _list(name: str) -> frozenset[str]:
    return frozenset(_keys(_file()["lists"][name]))


@cache
def _meanings() -> dict[str, frozenset[str]]:
    by_key: dict[str, set[str]] = {}
    for meaning, words in _file()["meanings"].items():
        for key in _keys(words):
            by_key.setdefault(key, set()).add(meaning)
    return {key: frozenset(meanings) for key, meanings in by_key.items()}
