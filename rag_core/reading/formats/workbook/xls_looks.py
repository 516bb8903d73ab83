"""The looks of an Excel 97–2003 file, through xlrd. It does not give formulas."""

from io import StringIO

import xlrd

from rag_core.reading.formats.workbook.looks import BUILT_IN, Looks


def looks_of(data: bytes) -> dict[str, Looks]:
    """By the sheet's name."""
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True, logfile=StringIO()
    )
    known = BUILT_IN | {each.format_key: each.format_str for each in book.format_list}
    codes = [known.get(each.format_key, "") for each in book.xf_list]
    return {sheet.name: _looks(sheet, codes) for sheet in book.sheets()}


def _looks(sheet: xlrd.sheet.Sheet, codes: list[str]) -> Looks:
    cells = ((y, x, cell) for y, row in enumerate(sheet.get_rows()) for x, cell in enumerate(row))
    return Looks(
        formats={(y, x): codes[cell.xf_index] for y, x, cell in cells if cell.ctype == xlrd.XL_CELL_NUMBER},
        hidden_rows={y for y, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={x for x, column in sheet.colinfo_map.items() if column.hidden},
        notes={place: note.text for place, note in sheet.cell_note_map.items()},
    )
