"""Finds a sub-section or clause, such as (1)(a), among a provision's blocks."""

import re
from collections.abc import Sequence

from rag_core.text.normalising import without_raised

_MARKER = re.compile(
    r"[\s\[]*(?:\((?P<a>\d{1,2}[A-Z]?|[a-z]{1,4})\)|(?P<b>\d{1,2}(?:\.\d{1,2})+)\.?(?= )|(?P<c>[①-⑳])"
    r"|(?P<d>\d{1,2}|[가나다라마바사])\.(?= ))"
)
_HEADING = re.compile(
    r"(?s)[\s\[]*(?:\d+[A-Z-]*\.(?!\d)(?:[^(].{0,330}?(?:—|–|--)+(?=\s*\[*\())?|제\d+조\S*?(?:\(.*?\)|(?= )))"
)

_Marker = tuple[str, str]
"""Its style and its value."""


def part_span(blocks: Sequence[str], parts: Sequence[str]) -> range | None:
    """None if the provision has no such part."""
    markers = [_markers(text, is_first=n == 0) for n, text in enumerate(blocks)]
    if parts and "." in parts[0] and not any("." in value for own in markers for _, value in own):
        parts = [*parts[0].split(".")[1:], *parts[1:]]  # 2.3 may be written as a "3." within clause 2
    span = range(len(blocks))
    outer: set[str] = set()
    for part in parts:
        found = next(
            (
                (n, style)
                for n in span
                for style, value in markers[n]
                if value.lower() == part.lower() and style not in outer
            ),
            None,
        )
        if found is None:
            return None
        start, style = found
        ends = (n for n in range(start + 1, span.stop) if any(other == style for other, _ in markers[n]))
        span = range(start, next(ends, span.stop))
        outer.add(style)
    return span


def _markers(text: str, *, is_first: bool) -> list[_Marker]:
    text = without_raised(text)
    found = _leading(text, 0)
    heading = _HEADING.match(text) if is_first else None
    return (_leading(text, heading.end()) or found) if heading else found


def _leading(text: str, place: int) -> list[_Marker]:
    found = []
    while match := _MARKER.match(text, place):
        value = match[str(match.lastgroup)]
        if match["c"]:
            value = str(ord(value) - ord("①") + 1)
        shape = "digit" if value[0].isdigit() else "roman" if re.fullmatch("[ivx]+", value) else "letter"
        found.append((f"{match.lastgroup}{shape}{value.count('.')}", value))
        place = match.end()
    return found
