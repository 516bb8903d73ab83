"""Plain text: paragraphs, lists and underlined headings. No character is taken for markup."""

import re
from collections.abc import Iterator

from rag_core.reading.blocks import LIST_MARKER, Block, Reading
from rag_core.reading.decoding import decode
from rag_core.text.normalising import clean, weight

_UNDERLINE = re.compile(r"={3,}|-{3,}")
_NARROWEST_WRAP = 50


def read(data: bytes) -> Reading:
    groups = re.split(r"\n\s*\n", clean(decode(data)))
    return Reading([block for group in groups for block in _blocks(group.split("\n"))])


def _blocks(lines: list[str]) -> Iterator[Block]:
    lines = [line.strip() for line in lines if line.strip()]
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
        yield Block(lines[0], "heading", 1 if lines[1][0] == "=" else 2)
        lines = lines[2:]
    width = max([_NARROWEST_WRAP, *map(weight, lines)])
    runs: list[list[str]] = []
    for line in lines:
        if runs and _is_wrapped(runs[-1][-1], line, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        yield Block(" ".join(run), "item", 1) if LIST_MARKER.match(run[0]) else Block(" ".join(run))


def _is_wrapped(previous: str, line: str, width: int) -> bool:
    """A line continues the last when it goes on in lower case, or its first word would not have fitted there."""
    if LIST_MARKER.match(line) or re.match(r"[\w -]{1,25}(:\s|\s*=)", line):
        return False
    return line[0].islower() or weight(previous) + 1 + weight(line.split()[0]) > width * 0.9
