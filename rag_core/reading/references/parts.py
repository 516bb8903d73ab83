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
"""A marker's style and its value. The markers of one level, such as (a) and (b), share a style."""


def part_span(blocks: Sequence[str], parts: Sequence[str]) -> range | None:
    """Returns the range of blocks that a part such as ("1", "a") covers, or None if the provision has no such part."""
    markers = [_markers(text, is_first=n == 0) for n, text in enumerate(blocks)]
    if parts and "." in parts[0] and not any("." in value for in_block in markers for _, value in in_block):
        parts = [*parts[0].split(".")[1:], *parts[1:]]  # 2.3 may be written as a "3." within clause 2
    span = range(len(blocks))
    outer_styles: set[str] = set()
    for part in parts:
        matches = (
            (n, style)
            for n in span
            for style, value in markers[n]
            if value.lower() == part.lower() and style not in outer_styles
        )
        first_match = next(matches, None)
        if first_match is None:
            return None
        start, style = first_match
        ends = (n for n in range(start + 1, span.stop) if any(later_style == style for later_style, _ in markers[n]))
        span = range(start, next(ends, span.stop))
        outer_styles.add(style)
    return span


def _markers(text: str, *, is_first: bool) -> list[_Marker]:
    text = without_raised(text)
    at_start = _leading(text, 0)
    heading = _HEADING.match(text) if is_first else None
    after_heading = _leading(text, heading.end()) if heading else []
    return after_heading or at_start


def _leading(text: str, place: int) -> list[_Marker]:
    """Returns the markers that follow one another from `place` on, as in "(1) (a) The"."""
    markers = []
    while match := _MARKER.match(text, place):
        value = match[str(match.lastgroup)]
        if match["c"]:
            value = str(ord(value) - ord("①") + 1)
        if value[0].isdigit():
            shape = "digit"
        elif re.fullmatch("[ivx]+", value):
            shape = "roman"
        else:
            shape = "letter"
        markers.append((f"{match.lastgroup}{shape}{value.count('.')}", value))
        place = match.end()
    return markers
