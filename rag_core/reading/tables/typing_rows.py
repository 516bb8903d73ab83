"""Turns a table's rows into one Arrow table, with its profile."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from rag_core.reading.blocks import FOLDED, TOTAL, cells_of
from rag_core.reading.tables.cell import own_number, plain
from rag_core.reading.tables.columns import typed_column
from rag_core.reading.tables.profiles import FOOTER_KEY, TableProfile
from rag_core.reading.tables.records import filled_down, records_of
from rag_core.text.marks import standing
from rag_core.text.normalising import fold

_SHEET_SAMPLE = 500


class WrittenRow(NamedTuple):
    text: str
    callout: str
    position: int
    """The position of the passage that quotes the row. `start` and `end` are within that passage."""
    start: int
    end: int
    cells: Sequence[str] = ()
    """A workbook's own cells, which have their numbers."""


def typed_table(header: str, written: list[WrittenRow]) -> pa.Table:
    """Its arrays are named for what they hold and for their column's number, such as "value 2"."""
    names = _unique_names(cells_of(header))
    rows = [_cells(row, len(names)) for row in written]
    struck = {n for n, row in enumerate(rows) if "~~" in written[n].text and not any(row)}
    by_formula = {n for n, row in enumerate(written) if row.callout == TOTAL}
    records = [n for n in records_of([list(map(plain, row)) for row in rows], by_formula) if n not in struck]
    grid = [[rows[n][x] for n in records] for x in range(len(names))]
    filled_names = []
    for x, name in enumerate(names):
        if not (filled := filled_down(grid[x])):
            break
        grid[x] = filled
        filled_names.append(name)

    arrays = {
        place: pa.array([getattr(written[n], place) for n in records], pa.int32())
        for place in ("position", "start", "end")
    }
    sheet_cells = [cell for cells in grid for cell in cells[:_SHEET_SAMPLE]]
    columns = []
    for x, (name, cells) in enumerate(zip(names, grid, strict=True)):
        column, of_column = typed_column(name, cells, sheet_cells, is_first=not x)
        columns.append(column)
        arrays |= {f"{what} {x}": array for what, array in of_column.items()}
    profile = TableProfile(
        columns=columns,
        left_out=len(rows) - len(records) - len(struck),
        struck=len(struck),
        folded=sum(written[n].callout == FOLDED for n in records),
        filled_down=filled_names,
    )
    return pa.table(arrays, metadata={FOOTER_KEY: profile.model_dump_json()})


def _cells(row: WrittenRow, width: int) -> list[str]:
    cells = (cells_of(standing(row.text)) + [""] * width)[:width]
    for x, cell in enumerate(row.cells):
        if own_number(cell) is not None:
            cells[x] = cell
    return cells


def _unique_names(names: list[str]) -> list[str]:
    """Adds the column's number to each empty or repeated name, because a query refers to columns by name."""
    seen: set[str] = set()
    unique = []
    for number, name in enumerate(names, 1):
        unique.append(name if name and fold(name) not in seen else f"{name} ({number})".strip())
        seen.add(fold(name))
    return unique
