"""Excel and OpenDocument spreadsheets, through calamine. A formula gives the value that was saved with it."""

import re
from datetime import datetime, time
from io import BytesIO

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import archive_of
from rag_core.reading.grids import Row, blocks_of_sheet
from rag_core.schemas import Notice

_NO_VALUE = re.compile(
    rb'<c (?![^>]*t="str"[^>]*><f[^<]*</f><v></v>)[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>|t="e"'
)


def read(data: bytes) -> Reading:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError as error:
        raise UnreadableFileError(limits.ENCRYPTED) from error
    blocks: list[Block] = []
    cells = 0
    for facts in (facts for facts in workbook.sheets_metadata if facts.typ == SheetTypeEnum.WorkSheet):
        sheet = workbook.get_sheet_by_name(facts.name)
        limits.check(cells := cells + sheet.height * sheet.width, limits.MOST_CELLS, "cells")
        blocks += blocks_of_sheet(
            _rows(sheet), facts.name + ("" if facts.visible == SheetVisibleEnum.Visible else " (hidden)")
        )
    return Reading(blocks, notices=_without_values(data), is_data=True)


def _rows(sheet: CalamineSheet) -> list[Row]:
    """A merged cell is repeated downwards, so that each row stands alone. A name is repeated across, too."""
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=True)]
    top, left = sheet.start or (0, 0)
    for (first_y, first_x), (last_y, last_x) in sheet.merged_cell_ranges or []:
        if not (0 <= first_y - top < len(rows) and 0 <= first_x - left < len(rows[0])):
            continue
        text = rows[first_y - top][first_x - left]
        if re.fullmatch(r"-?[\d.]+", text) and not re.fullmatch(r"(?:19|20)\d\d", text):  # it would be added up twice
            continue
        for row in rows[first_y - top : last_y - top + 1]:
            for x in range(first_x - left, min(last_x - left + 1, len(row))):
                row[x] = text
    return rows


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) < 1e15 else f"{value:.0f}"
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
