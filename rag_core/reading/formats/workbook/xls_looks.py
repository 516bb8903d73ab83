"""The looks of an Excel 97–2003 file, through xlrd. It does not give formulas."""

from io import StringIO
from itertools import pairwise

import xlrd

from rag_core.reading.formats.workbook.looks import BUILT_IN, Looks
from rag_core.reading.looks import Look

_SHIFTS = {1: 1, 2: -1}


def looks_of(data: bytes) -> dict[str, Looks]:
    """Returns the looks of each sheet, by the sheet's name."""
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True, logfile=StringIO()
    )
    known = BUILT_IN | {number_format.format_key: number_format.format_str for number_format in book.format_list}
    codes = [known.get(style.format_key, "") for style in book.xf_list]
    fonts = [Look(bool(font.struck_out), shift=_SHIFTS.get(font.escapement, 0)) for font in book.font_list]
    return {sheet.name: _looks(sheet, codes, fonts) for sheet in book.sheets()}


def _looks(sheet: xlrd.sheet.Sheet, codes: list[str], fonts: list[Look]) -> Looks:
    looks = Looks(
        hidden_rows={y for y, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={x for x, column in sheet.colinfo_map.items() if column.hidden and not column.outline_level},
        notes={place: note.text for place, note in sheet.cell_note_map.items()},
    )
    # xlrd does not say which rows a filter hides, only that the sheet has one.
    has_filter = any((name.name, name.scope) == ("_FilterDatabase", sheet.number) for name in sheet.book.name_obj_list)
    looks.fold({y for y, row in sheet.rowinfo_map.items() if row.outline_level or has_filter})
    for y, row in enumerate(sheet.get_rows()):
        for x, cell in enumerate(row):
            font = sheet.book.xf_list[cell.xf_index].font_index
            if cell.ctype == xlrd.XL_CELL_NUMBER:
                looks.formats[y, x] = codes[cell.xf_index]
            if fonts[font].is_struck:
                looks.struck_cells.add((y, x))
            if changes := sheet.rich_text_runlist_map.get((y, x)):
                bounds = pairwise([(0, font), *changes, (None, font)])
                runs = [(cell.value[start:end], fonts[run_font]) for (start, run_font), (end, _) in bounds]
                looks.add_runs((y, x), runs)
    return looks
