"""What every reader returns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rag_core.reading.looks import in_notation, settings_in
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
_BULLET = "[•◦▪●‣·\uf0b7\uf0a7]"
CAPTION = re.compile(
    r"(?i)[<\[]?(?:(?P<figure>fig(?:ure|\.)?|chart|그림)|table|표) ?[A-Z]?\d+(?:[.-]\d+)?(?:[.:>\]|]| (?-i:[^a-z]))"
)
"""Matches the start of a figure's or a table's caption."""
FIGURE = "figure"
"""The callout of a figure's caption."""
CONTENTS, REFERENCES, THANKS = "contents", "references", "acknowledgements"
"""The callouts of the parts of a document that are about it, and are not its substance."""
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
    time: str = ""
    """When a transcript's sentence is spoken, such as "12:05"."""
    type_size: float = 0
    """How far its type stands out, where that is known."""
    by_type: bool = False
    """Whether it is a heading by its looks alone, and no style, bookmark or tag says so."""
    is_tidy: bool = field(default=False, compare=False)
    """Whether `tidied` has seen it already, as part of a file within another."""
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
    claims: dict[str, str] = field(default_factory=dict)
    """The title, author and date in the file's properties, which are often a program's leftovers."""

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


def may_be_heading(text: str, *, is_large: bool = False) -> bool:
    """Tells whether text that stands out is worded as a heading. One in large type may even be a sentence."""
    ending = r"[,;—–]$|.{80}[.:]$" if is_large else r"[.,;—–]$|.{50}:$"
    is_item_or_caption = (CAPTION.match(text) and not text.isupper()) or re.match(_BULLET, text)
    return (
        len(text) < 150 and bool(re.search(r"[^\W\d]{2}", text)) and not (re.search(ending, text) or is_item_or_caption)
    )


def table_row(cells: Iterable[str], *, header: bool = False) -> Block:
    text = " | ".join(one_line(cell).replace("|", "\\|") for cell in cells)
    header = header and not re.match(rf"[ |]*{_BULLET}(?: |$)", text)  # A bullet begins an item, not a name.
    return Block(f"| {text} |" if text.strip(" |") else "", "header_row" if header else "row")


def under_headings(blocks: list[Block]) -> list[Block]:
    """Turns headings into the heading paths of what follows them.

    A heading with nothing under it would vanish, so it stays as a paragraph. One with no text only ends the headings of
    its depth and below.
    """
    path: list[Block] = []
    placed = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind == "heading":
            path = [above for above in path if above.depth < block.depth]
            if not block.text:
                continue
            is_empty = following is None or (following.kind == "heading" and following.depth <= block.depth)
            if not is_empty and len(block.text) <= _LONGEST_HEADING:
                path.append(block)
                continue
            block = replace(block, kind="paragraph", depth=0)
        placed.append(replace(block, heading=tuple(above.text for above in path)))
    return placed


def tidied(block: Block) -> Block:
    if block.is_tidy:
        return block
    text, settings = settings_in(block.text)
    text = clean(text)
    if settings and block.kind in ("paragraph", "item", "heading"):
        block = replace(block, type_size=settings.get("s", 0))
        if "h" in settings and (block.kind == "heading" or may_be_heading(text.strip())):
            block = replace(block, kind="heading", depth=int(settings["h"]))
    elif settings and not text.strip(" |"):
        text = ""
    if block.kind == "code":
        return replace(block, text=text.rstrip().lstrip("\n"))
    return replace(block, text=one_line(in_notation(text)), is_tidy=True)


def cells_of(row: str) -> list[str]:
    """Splits a row that `table_row` made back into its cells."""
    if "\\" not in row:
        return [cell.strip() for cell in row.split("|")[1:-1]]
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
