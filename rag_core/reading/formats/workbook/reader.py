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
    every_looks = _every_looks(data)
    blocks: list[Block] = []
    cells = hidden = 0
    for facts in (facts for facts in workbook.sheets_metadata if facts.typ == SheetTypeEnum.WorkSheet):
        sheet, looks = workbook.get_sheet_by_name(facts.name), (every_looks or {}).get(facts.name, Looks())
        limits.check(cells := cells + sheet.height * sheet.width, limits.MOST_CELLS, "cells")
        (top, left), rows = sheet.start or (0, 0), _rows(sheet, looks)
        hidden += sum(any(row) for y, row in enumerate(rows, top) if y in looks.hidden_rows)
        hidden += sum(any(row[x - left] for row in rows) for x in looks.hidden_columns if 0 <= x - left < sheet.width)
        seen = [
            [
                Summed(cell) if y in looks.totals else cell
                for x, cell in enumerate(row, left)
                if x not in looks.hidden_columns
            ]
            for y, row in enumerate(rows, top)
            if y not in looks.hidden_rows
        ]
        blocks += blocks_of_sheet(seen, facts.name + ("" if facts.visible == SheetVisibleEnum.Visible else " (hidden)"))
        blocks += _notes(dict(enumerate(rows, top)), looks)
    notices = [Notice(code="cells_hidden", message=say("files.hidden_cells", count=hidden))] * bool(hidden)
    notices += [Notice(code="part_unread", message=say("files.looks_unread"))] * (every_looks is None)
    return Reading(blocks, notices=[*_without_values(data), *notices], is_data=True)


def _every_looks(data: bytes) -> dict[str, Looks] | None:
    """None for .xlsb, and for an .xls file that calamine reads and xlrd does not."""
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
    """A merged cell is repeated downwards, so that each row stands alone. A name is repeated across, too."""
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
            continue  # it would be added up twice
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
        return f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return str(value).strip()


def _without_values(data: bytes) -> list[Notice]:
    if not data.startswith(b"PK"):
        return []
    with archive_of(data) as archive:
        sheets = (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name))
        count = sum(len(_NO_VALUE.findall(archive.read(name))) for name in sheets)
    message = say("files.cells_unread", count=count)
    return [Notice(code="cells_unread", message=message)] if count else []
