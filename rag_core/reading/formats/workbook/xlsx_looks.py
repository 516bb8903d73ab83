"""The looks of an .xlsx file."""

import re
import zipfile
from typing import NamedTuple

from lxml import etree

from rag_core.reading.containers import Element, attribute, related, xml_of
from rag_core.reading.formats.workbook.looks import BUILT_IN, MOST_COLUMNS, Looks, Place, place_of, sums_above
from rag_core.reading.looks import OFFICE_SHIFTS, Look

_TEXTS = "xl/sharedStrings.xml"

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


def looks_of(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """Returns the looks of each sheet, by the sheet's name."""
    parts = related(archive, "xl/workbook.xml")
    names = archive.namelist()
    styles = xml_of(archive.read("xl/styles.xml") if "xl/styles.xml" in names else b"<none/>")
    book = _Book(_codes(styles), _struck(styles), _texts(archive) if _TEXTS in names else {})
    sheets = xml_of(archive.read("xl/workbook.xml")).iter("{*}sheet")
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
    for _, element in etree.iterparse(archive.open(path), tag=("{*}row", "{*}col"), resolve_entities=False):
        is_hidden = element.get("hidden") in ("1", "true")
        if element.tag.endswith("col"):
            last = min(int(element.get("max", 0)), MOST_COLUMNS) if is_hidden else 0
            looks.hidden_columns.update(range(int(element.get("min", 1)) - 1, last))
            continue
        y = int(element.get("r", y + 2)) - 1
        if is_hidden:
            looks.hidden_rows.add(y)
        for x, cell in enumerate(element):
            if any(book) or cell.get("t") == "inlineStr":
                _add_cell(looks, cell, place_of(cell.get("r")) or (y, x), book)
        for formula in element.iter("{*}f"):
            if sums_above(formula.text or "", place_of(formula.getparent().get("r")) or (y, -1)):
                looks.totals.add(y)
        element.clear()
    for part in related(archive, path).values():
        if not re.search(r"/comments?\d*\.xml$", part):
            continue
        for note in xml_of(archive.read(part)).iter("{*}comment"):
            if place := place_of(note.get("ref")):
                looks.notes[place] = "".join(text.text or "" for text in note.iter("{*}t"))
    return looks
