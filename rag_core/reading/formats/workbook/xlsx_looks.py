"""The looks of an .xlsx file."""

import re
import zipfile
from collections import defaultdict
from typing import NamedTuple

from lxml import etree

from rag_core.reading.containers import Element, attribute, related, xml_of
from rag_core.reading.formats.workbook.looks import (
    BUILT_IN,
    MOST_COLUMNS,
    MOST_ROWS,
    Looks,
    Place,
    place_of,
    sums_above,
)
from rag_core.reading.looks import OFFICE_SHIFTS, Look
from rag_core.reading.tables.cell import NOT_CALCULATED

_TEXTS = "xl/sharedStrings.xml"
_TRUE = ("1", "true")
_READ = ("{*}row", "{*}col", "{*}autoFilter")

Runs = list[tuple[str, Look | None]]
"""The pieces of a cell's text, each with its look. The look is None where the piece takes that of the cell."""


class _Book(NamedTuple):
    """What the sheets of a workbook share."""

    codes: dict[str | None, str]
    """The format code of each cell style."""
    struck: set[str | None]
    """The cell styles whose font is struck out."""
    texts: dict[str | None, Runs]
    """The shared strings that are made of runs, by their number."""
    awaits_calculation: bool
    """Whether the program that wrote the file asks for its formulas to be calculated when it is opened."""


def looks_of(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """Returns the looks of each sheet, by the sheet's name."""
    parts = related(archive, "xl/workbook.xml")
    names = archive.namelist()
    styles = xml_of(archive.read("xl/styles.xml") if "xl/styles.xml" in names else b"<none/>")
    workbook = xml_of(archive.read("xl/workbook.xml"))
    awaits_calculation = attribute(workbook.find("{*}calcPr"), "fullCalcOnLoad") in _TRUE
    book = _Book(_codes(styles), _struck(styles), _texts(archive) if _TEXTS in names else {}, awaits_calculation)
    sheets = workbook.iter("{*}sheet")
    paths = {attribute(sheet, "name"): parts.get(attribute(sheet, "id")) for sheet in sheets}
    return {name: _looks(archive, path, book) for name, path in paths.items() if path}


def _codes(styles: Element) -> dict[str | None, str]:
    custom = {
        attribute(element, "numFmtId"): attribute(element, "formatCode") for element in styles.iterfind("{*}numFmts/*")
    }
    known = {str(number): code for number, code in BUILT_IN.items()} | custom
    used = (known.get(attribute(element, "numFmtId")) for element in styles.iterfind("{*}cellXfs/*"))
    return {str(n): code for n, code in enumerate(used) if code}


def _struck(styles: Element) -> set[str | None]:
    fonts = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/*")) if _look(font).is_struck}
    return {
        str(n) for n, element in enumerate(styles.iterfind("{*}cellXfs/*")) if attribute(element, "fontId") in fonts
    }


def _texts(archive: zipfile.ZipFile) -> dict[str | None, Runs]:
    texts: dict[str | None, Runs] = {}
    for n, (_, item) in enumerate(etree.iterparse(archive.open(_TEXTS), tag="{*}si", resolve_entities=False)):
        if runs := _runs(item):
            texts[str(n)] = runs
        item.clear()
    return texts


def _runs(holder: Element) -> Runs:
    fonts = ((run, run.find("{*}rPr")) for run in holder.iterfind("{*}r"))
    return [(run.findtext("{*}t") or "", None if font is None else _look(font)) for run, font in fonts]


def _look(font: Element) -> Look:
    is_struck = (line := font.find("{*}strike")) is not None and attribute(line, "val") not in ("0", "false")
    return Look(is_struck, shift=OFFICE_SHIFTS.get(attribute(font.find("{*}vertAlign"), "val"), 0))


def _add_cell(looks: Looks, cell: Element, place: Place, book: _Book) -> None:
    style, kind = cell.get("s"), cell.get("t")
    if code := book.codes.get(style):
        looks.formats[place] = code
    if is_struck := style in book.struck:
        looks.struck_cells.add(place)
    if kind == "inlineStr" or (kind == "s" and book.texts):
        inline = cell.find("{*}is")
        runs = book.texts.get(cell.findtext("{*}v"), []) if inline is None else _runs(inline)
        looks.add_runs(place, [(text, look or Look(is_struck)) for text, look in runs])


def _looks(archive: zipfile.ZipFile, path: str, book: _Book) -> Looks:
    looks, y = Looks(), -1
    results: dict[int, dict[int, str | None]] = defaultdict(dict)
    for _, element in etree.iterparse(archive.open(path), tag=_READ, resolve_entities=False):
        is_hidden = element.get("hidden") in _TRUE
        is_in_group = element.get("outlineLevel", "0") != "0"
        if element.tag.endswith("autoFilter"):
            looks.fold(_filtered(element))
        elif element.tag.endswith("col"):
            last = min(int(element.get("max", 0)), MOST_COLUMNS) if is_hidden and not is_in_group else 0
            looks.hidden_columns.update(range(int(element.get("min", 1)) - 1, last))
        else:
            y = int(element.get("r", y + 2)) - 1
            if is_hidden:
                (looks.folded_rows if is_in_group else looks.hidden_rows).add(y)
            _add_row(looks, element, y, book, results)
            element.clear()
    for x, column in results.items():
        # A program that cannot calculate saves a 0 for each formula, or nothing.
        are_placeholders = book.awaits_calculation and set(column.values()) == {"0"}
        looks.without_values |= {(y, x): NOT_CALCULATED for y, saved in column.items() if are_placeholders or not saved}
    for part in related(archive, path).values():
        if re.search(r"/comments?\d*\.xml$", part):
            _add_notes(looks, xml_of(archive.read(part)))
        elif "/tables/" in part:
            for table_filter in xml_of(archive.read(part)).iter("{*}autoFilter"):
                looks.fold(_filtered(table_filter))
    return looks


def _add_row(looks: Looks, row: Element, y: int, book: _Book, results: dict[int, dict[int, str | None]]) -> None:
    """`results` takes what was saved for each formula that gives a number, by column and row."""
    for x, cell in enumerate(row):
        kind = cell.get("t")
        if book.codes or book.struck or book.texts or kind == "inlineStr":
            _add_cell(looks, cell, place_of(cell.get("r")) or (y, x), book)
        if kind == "e":
            looks.without_values[place_of(cell.get("r")) or (y, x)] = cell.findtext("{*}v") or ""
    for cell in row.iterfind("{*}c[{*}f]"):
        place = place_of(cell.get("r")) or (y, row.index(cell))
        if sums_above(cell.findtext("{*}f") or "", place):
            looks.totals.add(y)
        if cell.get("t", "n") == "n":
            results[place[1]][y] = cell.findtext("{*}v")


def _filtered(auto_filter: Element) -> range:
    """Gives the rows that a filter may hide. It also takes in rows that were added below its range."""
    first = place_of(attribute(auto_filter, "ref").partition(":")[0])
    return range(first[0], MOST_ROWS) if first and auto_filter.find("{*}filterColumn/*") is not None else range(0)


def _add_notes(looks: Looks, comments: Element) -> None:
    for note in comments.iter("{*}comment"):
        if place := place_of(note.get("ref")):
            looks.notes[place] = "".join(text.text or "" for text in note.iter("{*}t"))
