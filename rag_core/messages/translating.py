"""Puts one of our English messages into Korean, by finding the entries that it was made from.

An error's text and a stored notice are plain English strings, which programs rely on and libraries already hold. They
are made before it is known who will read them, so they are translated where they are shown.
"""

import re
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from rag_core.messages.catalogue import Language, entries, files

NESTED = frozenset({"cause", "remedy", "damage", "cues"})
"""Placeholders that may hold other messages. Any other holds a name or a figure, and stays as it is."""

_JOIN = re.compile(r"(?<=\.) |[;:,] ")
_MOST_JOINS, _LONGEST = 40, 3000


class _Reading(NamedTuple):
    known: int
    """How many of the text's characters it found in the catalogue."""
    korean: str


def translated(text: str, language: Language) -> str:
    """Whatever is not in the catalogue, such as another library's error, stays as it is."""
    if language == "en" or len(text) > _LONGEST or len(_JOIN.findall(text)) > _MOST_JOINS:
        return text
    return _as_several(text).korean


@lru_cache(maxsize=4096)
def _as_several(text: str) -> _Reading:
    """Messages may follow one another. The reading that accounts for most of the text wins."""
    readings = []
    for join in _JOIN.finditer(text):
        first, rest = _as_one(text[: join.start()]), _as_several(text[join.end() :])
        readings.append(_Reading(first.known + rest.known, first.korean + join[0] + rest.korean))
    return max([*readings, _as_one(text)], key=lambda each: each.known)


@lru_cache(maxsize=4096)
def _as_one(text: str) -> _Reading:
    best, bare = _Reading(0, text), text.removesuffix(".")
    for longest, pattern, korean in _templates():
        if longest in bare and (match := pattern.fullmatch(bare)):
            values = match.groupdict()
            nested = {name: _as_several(values[name]) for name in NESTED & values.keys()}
            known = len(bare) - sum(map(len, values.values())) + sum(each.known for each in nested.values())
            if known > best.known:
                values |= {name: each.korean for name, each in nested.items()}
                best = _Reading(known, korean.format(**values) + text[len(bare) :])
    return best


@cache
def _templates() -> list[tuple[str, re.Pattern[str], str]]:
    """Each English form's longest fixed part, its pattern, and the Korean for values that are already written out."""
    found = []
    for forms in (forms for file in files() if not file.endswith("_page") for forms in entries(file).values()):
        english = list(Formatter().parse(forms["en"].removesuffix(".")))
        pattern = "".join(re.escape(fixed) + (f"(?P<{name}>.*?)" if name else "") for fixed, name, *_ in english)
        korean = re.sub(r"\{(\w+)[!:][^}]*\}", r"{\1}", forms["ko"].removesuffix("." * forms["en"].endswith(".")))
        found.append((max((fixed for fixed, *_ in english), key=len), re.compile(pattern, re.S), korean))
    return found
