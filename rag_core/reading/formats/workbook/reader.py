"""The sheets of a workbook, as they are shown. A formula gives the value that was saved with it."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from io import BytesIO

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import FOLDED, TOTAL, Block, Reading
from rag_core.reading.containers import archive_of
from rag_core.reading.formats.workbook import ods_looks, xls_looks, xlsx_looks
from rag_core.reading.formats.workbook.looks import Looks, Place
from rag_core.reading.grids import Row, blocks_of_sheet
from rag_core.reading.number_formats import shown
from rag_core.reading.tables.cell import TypedCell, in_row, own_number
from rag_core.schemas import Notice

_FAR = 1000
"""After this many empty rows, what follows is no part of the table above."""


def read(data: bytes) -> Reading:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError as error:
        raise UnreadableFileError(limits.ENCRYPTED) from error
    looks_by_sheet = _every_looks(data)
    blocks: list[Block] = []
    cells = hidden = without_values = 0
    for metadata in workbook.sheets_metadata:
        if metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        if metadata.visible == SheetVisibleEnum.VeryHidden:  # No menu lists such a sheet.
            hidden += 1
            continue
        looks = (looks_by_sheet or {}).get(metadata.name, Looks())
        rows = _rows(workbook.get_sheet_by_name(metadata.name), looks, cells)
        cells += sum(map(len, rows.values()))
        hidden += len(looks.hidden_rows & rows.keys())
        hidden += sum(any(x < len(row) and row[x] for row in rows.values()) for x in looks.hidden_columns)
        without_values += len(looks.without_values)
        title = metadata.name if metadata.visible == SheetVisibleEnum.Visible else f"{metadata.name} (hidden)"
        for n, (top, stretch) in enumerate(_in_view(rows, looks).items()):
            blocks += blocks_of_sheet(stretch, f"{title} – Row {top + 1}" if n else title)
        blocks += _notes(rows, looks)
    notices = []
    if without_values:
        notices.append(Notice(code="cells_unread", message=say("files.cells_unread", count=without_values)))
    if hidden:
        notices.append(Notice(code="cells_hidden", message=say("files.hidden_cells", count=hidden)))
    if looks_by_sheet is None:
        notices.append(Notice(code="part_unread", message=say("files.looks_unread")))
    return Reading(blocks, notices=notices, is_data=True)


def _every_looks(data: bytes) -> dict[str, Looks] | None:
    """Returns each sheet's looks, or None for an .xlsb file and for an .xls file that only calamine can read."""
    if not data.startswith(b"PK"):
        try:
            return xls_looks.looks_of(data)
        except Exception:  # xlrd raises errors of every kind
            return None
    with archive_of(data) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return xlsx_looks.looks_of(archive)
        return ods_looks.looks_of(archive) if "content.xml" in archive.namelist() else None


def _notes(rows: dict[int, Row], looks: Looks) -> Iterator[Block]:
    for (y, x), note in looks.notes.items():
        if y not in looks.hidden_rows and x not in looks.hidden_columns:
            label = next(filter(None, rows.get(y, [])), f"row {y + 1}")
            yield Block(f"Note on {label}: {note}", "note")


def _in_view(rows: dict[int, Row], looks: Looks) -> dict[int, list[Row]]:
    """Gives the stretches of a sheet that are far apart, by their first row. One empty row stands for any number."""
    stretches: dict[int, list[Row]] = {}
    stretch: list[Row] = []
    last = 0
    for y, row in rows.items():
        is_far, follows_a_gap, last = y - last > _FAR, y - last > 1, y
        if is_far or not stretches:
            stretch = stretches[y] = []
        if looks.hidden_columns:
            row = [cell for x, cell in enumerate(row) if x not in looks.hidden_columns]
        if follows_a_gap:
            stretch.append([""] * len(row))
        if y in looks.totals or y in looks.folded_rows:
            row = [in_row(cell, TOTAL if y in looks.totals else FOLDED) for cell in row]
        if y not in looks.hidden_rows:
            stretch.append(row)
    return stretches


def _rows(sheet: CalamineSheet, looks: Looks, cells_so_far: int) -> dict[int, Row]:
    """Returns the rows that hold anything, by their number. Each starts at the sheet's first column."""
    rows: dict[int, Row] = {}
    left = sheet.start[1] if sheet.start else 0
    without_values = {y for y, _ in looks.without_values}
    width = max([left + sheet.width, *(x + 1 for _, x in looks.without_values)])
    for y, values in enumerate(sheet.iter_rows() if sheet.start else ()):
        if values.count("") < len(values) or y in without_values:
            limits.check(cells_so_far + len(rows) * sheet.width, limits.MOST_CELLS, "cells")
            padded = ([""] * left + values + [""] * width)[:width]
            rows[y] = [
                looks.as_seen((y, x), _text(value, looks.formats.get((y, x), ""))) for x, value in enumerate(padded)
            ]
    _fill_merged(rows, sheet.merged_cell_ranges or looks.merged)
    return rows


def _fill_merged(rows: dict[int, Row], merged: Sequence[tuple[Place, Place]]) -> None:
    """Repeats a merged cell's text across its range, so that each row stands alone.

    A number is not repeated, unless it is a year, since it would be added up twice.
    """
    for (first_y, first_x), (last_y, last_x) in merged:
        text = "".join(rows.get(first_y, [])[first_x : first_x + 1])
        if not text or (own_number(rows[first_y][first_x]) is not None and not re.fullmatch(r"(?:19|20)\d\d", text)):
            continue
        for row in filter(None, map(rows.get, range(first_y, last_y + 1))):
            row[first_x : last_x + 1] = [text] * len(row[first_x : last_x + 1])


def _text(value: object, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | int):
        return shown(value, code) if abs(value) < 1e15 else f"{value:.0f}"
    if isinstance(value, time):
        return str(value.replace(microsecond=0)).removesuffix(":00").removeprefix("0")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        sign = "-" if value < timedelta() else ""
        duration = f"{sign}{minutes // 60}:{minutes % 60:02}"
        return TypedCell(
            f"{duration}:{seconds:02}" if seconds else duration, Decimal(round(value.total_seconds())), ":"
        )
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return str(value).strip()
