"""What every reader returns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from rag_core.schemas import Notice
from rag_core.text.normalising import clean, one_line

BlockKind = Literal["heading", "paragraph", "item", "code", "header_row", "row", "label"]

LIST_MARKER = re.compile(
    r"(?:[-*+•◦▪●○■□‣·–※\uf0b7\uf0a7]|\(?(?:\d{1,3}[A-Z]?|[a-z]|[ivx]{2,4}|[가나다라마바사])[.)])\s+|[①-⑳]\s*"
)
_LONGEST_HEADING = 200


@dataclass(frozen=True)
class Block:
    text: str
    kind: BlockKind = "paragraph"
    depth: int = 0
    """A heading's level; for anything else, the number of lists around it."""
    page: int | None = None
    heading: tuple[str, ...] = ()
    callout: str = ""
    """The kind of box that it stands in, such as "warning" or "tip". A `label` block is the box's title."""
    language: str = ""
    """Of a code block."""


@dataclass(frozen=True)
class Reading:
    blocks: list[Block]
    pages: int | None = None
    notices: list[Notice] = field(default_factory=list)


def table_row(cells: Iterable[str], *, header: bool = False) -> Block:
    text = " | ".join(one_line(cell).replace("|", "\\|") for cell in cells)
    return Block(f"| {text} |" if text.strip(" |") else "", "header_row" if header else "row")


def under_headings(blocks: Iterable[Block]) -> list[Block]:
    """Cleans the blocks and turns headings into the heading paths of what follows them.

    A heading with nothing under it would vanish, so it stays as a paragraph.
    """
    tidy = [block for block in map(_tidied, blocks) if block.text]
    path: list[Block] = []
    placed = []
    for block, following in zip(tidy, [*tidy[1:], None], strict=False):
        if block.kind == "heading":
            path = [above for above in path if above.depth < block.depth]
            is_empty = following is None or (following.kind == "heading" and following.depth <= block.depth)
            if not is_empty and len(block.text) <= _LONGEST_HEADING:
                path.append(block)
                continue
            block = replace(block, kind="paragraph", depth=0)
        placed.append(replace(block, heading=tuple(above.text for above in path)))
    return placed


def _tidied(block: Block) -> Block:
    text = clean(block.text)
    if block.kind == "code":
        return replace(block, text=text.rstrip().lstrip("\n"))
    return replace(block, text=one_line(text))
