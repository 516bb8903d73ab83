"""The looks of an .xlsx file."""

import re
import zipfile

from lxml import etree

from rag_core.reading.containers import attribute, related, xml_of
from rag_core.reading.formats.workbook.looks import BUILT_IN, MOST_COLUMNS, Looks, place_of, sums_above


def looks_of(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """By the sheet's name."""
    parts, codes = related(archive, "xl/workbook.xml"), _codes(archive)
    sheets = xml_of(archive.read("xl/workbook.xml")).iter("{*}sheet")
    paths = {attribute(sheet, "name"): parts.get(attribute(sheet, "id")) for sheet in sheets}
    return {name: _looks(archive, path, codes) for name, path in paths.items() if path}


def _codes(archive: zipfile.ZipFile) -> dict[str | None, str]:
    """By a cell's style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = xml_of(archive.read("xl/styles.xml"))
    own = {attribute(each, "numFmtId"): attribute(each, "formatCode") for each in styles.iterfind("{*}numFmts/*")}
    known = {str(number): code for number, code in BUILT_IN.items()} | own
    used = (known.get(attribute(each, "numFmtId")) for each in styles.iterfind("{*}cellXfs/*"))
    return {str(n): code for n, code in enumerate(used) if code}


def _looks(archive: zipfile.ZipFile, path: str, codes: dict[str | None, str]) -> Looks:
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
        for x, cell in enumerate(element if codes else ()):
            if code := codes.get(cell.get("s")):
                looks.formats[place_of(cell.get("r")) or (y, x)] = code
        for formula in element.iter("{*}f"):
            if sums_above(formula.text or "", place_of(formula.getparent().get("r")) or (y, -1)):
                looks.totals.add(y)
        element.clear()
    for part in related(archive, path).values():
        for note in xml_of(archive.read(part)).iter("{*}comment") if re.search(r"/comments?\d*\.xml$", part) else ():
            if place := place_of(note.get("ref")):
                looks.notes[place] = "".join(text.text or "" for text in note.iter("{*}t"))
    return looks
