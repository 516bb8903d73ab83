"""What every reader returns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rag_core.reading.looks import in_notation
from rag_core.schemas import Notice, ReadingReport
from rag_core.text.normalising import clean, one_line

BlockKind = Literal["heading", "paragraph", "item", "code", "header_row", "row", "label", "note"]

LIST_MARKER = re.compile(
    r"(?:[-*+•◦▪●○■□‣·–※\uf0b7\uf0a7]|(?:[⁰¹²³⁴-⁹]+\[+(?=\())?\(?(?:\d{1,3}[A-Z]?|[a-z]|[ivx]{2,4}|[가나다라마바사])[.)])\s+|[①-⑳]\s*"
)
NUMBERED_OPENING = re.compile(
    r"[⁰¹²³⁴-⁹*\d]*\[+\d{1,3}-?[A-Z]{0,3}\.|[⁰¹²³⁴-⁹*]*\d{1,3}-?[A-Z]{0,3}\. ?[A-Z(“\[]|[⁰¹²³⁴-⁹]+\[\(\w{1,4}\)"
    r"|\d{1,2}(?:\.\d{1,2})+\.? [A-Z가-힣]|제 ?\d+ ?[조장절](?:의 ?\d+)?(?: ?[(①]| 삭제| [가-힣]+$)"
)
"""Matches section and clause openings that `LIST_MARKER` misses: `²[21A.`, `104.Whoever`, `4.2 The`, `제3조(`."""
EARLIER = "earlier"
"""The callout given to text that a message quotes from earlier messages."""
TOTAL = "total"
"""The callout of a row whose formulas add up the rows above it."""
FOLDED = "folded"
"""The callout of a row that is out of view, in a closed group or behind a filter."""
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
    """The programming language of a code block."""
    by_ocr: bool = False
    provision: str = ""
    """The number of the section, article or clause that it is part of."""
    paragraph: str = ""
    """The number of the judgment's paragraph that it is part of."""
    is_overflow: bool = False
    """Whether this is the rest of a block that was too long for one passage."""
    cells: Sequence[str] = field(default=(), compare=False)
    """For a workbook's row, its cells with their own numbers."""


@dataclass(frozen=True)
class Reading:
    blocks: list[Block]
    pages: int | None = None
    notices: list[Notice] = field(default_factory=list)
    wants_ocr: bool = False
    """Whether the result depends on Tesseract, and so may change when it or one of its languages is installed."""
    is_data: bool = False
    """Whether the tables come from a spreadsheet, so that counts and totals can be computed."""
    report: ReadingReport = field(default_factory=ReadingReport)
    details: dict[str, str | int] = field(default_factory=dict)
    """The title, author and year, where the file states them apart from its text."""

    def then(self, *others: "Reading") -> "Reading":
        """Joins this reading and the others, in order, as the parts of one document that has no pages."""
        parts = [self, *others]
        report = ReadingReport(
            hidden=sum(reading.report.hidden for reading in parts),
            doubts=[doubt.model_copy(update={"page": None}) for reading in parts for doubt in reading.report.doubts],
        )
        return Reading(
            [block for reading in parts for block in reading.blocks],
            notices=[notice for reading in parts for notice in reading.notices],
            wants_ocr=any(reading.wants_ocr for reading in parts),
            report=report,
        )


def prose(text: str) -> Block:
    """Returns a paragraph, or a list item if the text begins like one."""
    return Block(text, "item", 1) if LIST_MARKER.match(text) else Block(text)


def table_row(cells: Iterable[str], *, header: bool = False) -> Block:
    text = " | ".join(one_line(cell).replace("|", "\\|") for cell in cells)
    return Block(f"| {text} |" if text.strip(" |") else "", "header_row" if header else "row")


def under_headings(blocks: list[Block]) -> list[Block]:
    """Turns headings into the heading paths of what follows them.

    A heading with nothing under it would vanish, so it stays as a paragraph.
    """
    path: list[Block] = []
    placed = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            path = [above for above in path if above.depth < block.depth]
            is_empty = following is None or (following.kind == "heading" and following.depth <= block.depth)
            if not is_empty and len(block.text) <= _LONGEST_HEADING:
                path.append(block)
                continue
            block = replace(block, kind="paragraph", depth=0)
        placed.append(replace(block, heading=tuple(above.text for above in path)))
    return placed


def tidied(block: Block) -> Block:
    text = clean(block.text)
    if block.kind == "code":
        return replace(block, text=text.rstrip().lstrip("\n"))
    return replace(block, text=one_line(in_notation(text)))


def cells_of(row: str) -> list[str]:
    """Splits a row that `table_row` made back into its cells."""
    if "\\" not in row:
        return [cell.strip() for cell in row.split("|")[1:-1]]
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
