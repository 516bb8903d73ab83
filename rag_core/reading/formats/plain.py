"""Plain text: paragraphs, lists and underlined headings. No character is taken for markup."""

import re
from collections.abc import Iterator

from rag_core.reading.blocks import LIST_MARKER, NUMBERED_OPENING, Block, Reading, prose
from rag_core.reading.decoding import decode
from rag_core.text.normalising import clean, weight

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_NARROWEST_WRAP = 50


def read(data: bytes) -> Reading:
    return from_text(decode(data))


def from_text(text: str) -> Reading:
    groups = re.split(r"\n\s*\n", clean(text))
    return Reading([block for group in groups for block in _blocks(group.split("\n"))])


def _blocks(lines: list[str]) -> Iterator[Block]:
    lines = [line.strip() for line in lines if line.strip()]
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
        yield Block(lines[0], "heading", 1 if lines[1][0] == "=" else 2)
        lines = lines[2:]
    is_prose = sum(line[0].islower() for line in lines) > max(1, len(lines) / 3)
    width = max([0 if is_prose else _NARROWEST_WRAP, *map(weight, lines)])
    runs: list[list[str]] = []
    for line in lines:
        if runs and (_is_wrapped(runs[-1][-1], line, width) or (is_prose and _is_unfinished(runs[-1][-1], line))):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        yield prose(" ".join(run))


def _is_wrapped(previous: str, line: str, width: int) -> bool:
    """A line continues the last when it goes on in lower case, or its first word would not have fitted there."""
    if previous.endswith((".", ":")) and (
        NUMBERED_OPENING.match(line) or re.match(r"제\d+조\S* |(?:Section|Article) \d+\W* [A-Z]", line)
    ):
        return False
    is_full = weight(previous) + 1 + weight(line.split()[0]) > width * 0.9
    if line[0] == "(" and is_full and re.search(r"(?<!\band)(?<!\bor)(?<=[a-z,])$", previous):  # "thirty / (30) days"
        return True
    if LIST_MARKER.match(line) or re.match(r"[\w -]{1,25}(:\s|\s*=)", line):
        return False
    return line[0].islower() or is_full


def _is_unfinished(previous: str, line: str) -> bool:
    ends_open = re.search(r"(?:,|\b(?:the|of|and|under|with|to|in|by|Sections?|Articles?))$", previous)
    return ends_open is not None and not LIST_MARKER.match(line)
