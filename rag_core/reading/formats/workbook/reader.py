"""The sheets of a workbook, as they are shown. A formula gives the value that was saved with it."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from io import BytesIO

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import archive_of
from rag_core.reading.formats.workbook import ods_looks, xls_looks, xlsx_looks
from rag_core.reading.formats.workbook.looks import Looks
from rag_core.reading.grids import Row, Summed, blocks_of_sheet
from rag_core.reading.number_formats import shown
from rag_core.schemas import Notice

_NO_VALUE = re.compile(
    rb'<c (?![^>]*t="str"[^>]*><f[^<]*</f><v></v>)[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>|t="e"'
)


def read(data: bytes) -> Reading:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError as error:
        raise UnreadableFileError(limits.ENCRYPTED) from error
    looks_by_sheet = _every_looks(data)
    blocks: list[Block] = []
    cells = hidden = 0
    for metadata in workbook.sheets_metadata:
        if metadata.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(metadata.name)
        looks = (looks_by_sheet or {}).get(metadata.name, Looks())
        cells += sheet.height * sheet.width
        limits.check(cells, limits.MOST_CELLS, "cells")
        top, left = sheet.start or (0, 0)
        rows = _rows(sheet, looks)
        hidden += sum(any(row) for y, row in enumerate(rows, top) if y in looks.hidden_rows)
        hidden += sum(any(row[x - left] for row in rows) for x in looks.hidden_columns if 0 <= x - left < sheet.width)
        visible_rows = [
            [
                Summed(cell) if y in looks.totals else cell
                for x, cell in enumerate(row, left)
                if x not in looks.hidden_columns
            ]
            for y, row in enumerate(rows, top)
            if y not in looks.hidden_rows
        ]
        title = metadata.name if metadata.visible == SheetVisibleEnum.Visible else f"{metadata.name} (hidden)"
        blocks += blocks_of_sheet(visible_rows, title)
        blocks += _notes(dict(enumerate(rows, top)), looks)
    notices = _without_values(data)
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


def _rows(sheet: CalamineSheet, looks: Looks) -> list[Row]:
    """Returns the text of a sheet's cells.

    The text of a merged cell is repeated down and across its range, so that each row stands alone. A number is not
    repeated, unless it is a year.
    """
    top, left = sheet.start or (0, 0)
    values = sheet.to_python(skip_empty_area=True)
    rows = [
        [looks.as_seen((y, x), _text(value, looks.formats.get((y, x), ""))) for x, value in enumerate(row, left)]
        for y, row in enumerate(values, top)
    ]
    for (first_y, first_x), (last_y, last_x) in sheet.merged_cell_ranges or looks.merged:
        if not (0 <= first_y - top < len(rows) and 0 <= first_x - left < len(rows[0])):
            continue
        text = rows[first_y - top][first_x - left]
        if isinstance(values[first_y - top][first_x - left], float | int) and not re.fullmatch(r"(?:19|20)\d\d", text):
            continue  # A repeated number would be added up twice.
        for row in rows[first_y - top : last_y - top + 1]:
            for x in range(first_x - left, min(last_x - left + 1, len(row))):
                row[x] = text
    return rows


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
        return f"{duration}:{seconds:02}" if seconds else duration
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return str(value).strip()


def _without_values(data: bytes) -> list[Notice]:
    """Warns of the cells of an .xlsx file that hold an error, or a formula with no saved value."""
    if not data.startswith(b"PK"):
        return []
    with archive_of(data) as archive:
        sheets = (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name))
        count = sum(len(_NO_VALUE.findall(archive.read(name))) for name in sheets)
    message = say("files.cells_unread", count=count)
    return [Notice(code="cells_unread", message=message)] if count else []
