"""Writes a ruled table as rows that each stand alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rag_core.reading.blocks import Block, table_row
from rag_core.reading.formats.pdf.lines import FIGURE
from rag_core.reading.formats.pdf.paragraphs import Joiner
from rag_core.reading.formats.pdf.ruled_tables import Cell, RuledTable

_MOST_TIERS = 4


def blocks_of_table(table: RuledTable, joiner: Joiner) -> Iterator[Block]:
    """A cell merged over several rows is repeated in each, and a name over several columns is part of each one's."""

    def text_of(cell: Cell) -> str:
        return joiner.joined(cell) if cell else ""

    rows = table.rows
    while len(rows) > 1 and all(cell is rows[0][0] for cell in rows[0]):
        yield Block(text_of(rows[0][0]))
        rows = rows[1:]
    if height := _header_height(rows):
        names = (" ".join(dict.fromkeys(map(text_of, column))) for column in zip(*rows[:height], strict=True))
        yield table_row(names, header=len(rows) > 1)
    for row in rows[height:]:
        yield table_row("" if cell is before else text_of(cell) for before, cell in pairwise([[], *row]))


def _header_height(rows: list[list[Cell]]) -> int:
    """A first row with amounts in it is no header, but the rest of a table from the page before."""
    if _has_amounts(rows[0]):
        return 0
    height = 1
    while height < min(_MOST_TIERS, len(rows) - 1) and not _has_amounts(rows[height]):
        above = rows[height - 1][1:]
        if any(above) and not any(cell and cell is following for cell, following in pairwise(above)):
            break
        height += 1
    return height


def _has_amounts(row: list[Cell]) -> bool:
    return any(
        FIGURE.fullmatch(cell[0].text) and re.search(r"[$€£₩]|\d[,.]\d", cell[0].text) for cell in row[1:] if cell
    )
