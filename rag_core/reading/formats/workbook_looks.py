"""What calamine leaves out of an .xlsx file: number formats, hidden rows and columns, formulas that sum, and notes."""

import re
import zipfile
from dataclasses import dataclass, field

from lxml import etree

from rag_core.reading.containers import attribute, related, xml_of

Place = tuple[int, int]
"""Row and column, from 0."""

# ECMA-376 part 1, section 18.8.30. Formats 5 to 8 and 42 to 44 take the currency of whoever opens the file.
_BUILT_IN = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_BUILT_IN |= dict.fromkeys(["5", "6", "37", "38", "41", "42"], "#,##0")
_BUILT_IN |= dict.fromkeys(["7", "8", "39", "40", "43", "44"], "#,##0.00")
_CELL = re.compile(r"([A-Z]+)(\d+)")
_DOWN_A_COLUMN = re.compile(r"(?:SUM|AVERAGE|SUBTOTAL)\((?:\d+,)?(?:\$?([A-Z]+)\$?(\d+):\$?\1\$?(\d+)|\w*\[[^@]+\])\)")
_LAST_COLUMN = 16_384


@dataclass
class Looks:
    formats: dict[Place, str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    totals: set[int] = field(default_factory=set)
    notes: dict[Place, str] = field(default_factory=dict)


def looks_of(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """By the sheet's name."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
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
    used = ((_BUILT_IN | own).get(attribute(each, "numFmtId")) for each in styles.iterfind("{*}cellXfs/*"))
    return {str(n): code for n, code in enumerate(used) if code}


def _looks(archive: zipfile.ZipFile, path: str, codes: dict[str | None, str]) -> Looks:
    looks, y = Looks(), -1
    for _, element in etree.iterparse(archive.open(path), tag=("{*}row", "{*}col"), resolve_entities=False):
        is_hidden = element.get("hidden") in ("1", "true")
        if element.tag.endswith("col"):
            last = min(int(element.get("max", 0)), _LAST_COLUMN) if is_hidden else 0
            looks.hidden_columns.update(range(int(element.get("min", 1)) - 1, last))
            continue
        y = int(element.get("r", y + 2)) - 1
        if is_hidden:
            looks.hidden_rows.add(y)
        for x, cell in enumerate(element if codes else ()):
            if code := codes.get(cell.get("s")):
                looks.formats[_place(cell.get("r")) or (y, x)] = code
        if any(_sums_above(formula.text or "", formula.getparent().get("r"), y) for formula in element.iter("{*}f")):
            looks.totals.add(y)
        element.clear()
    for part in related(archive, path).values():
        for note in xml_of(archive.read(part)).iter("{*}comment") if re.search(r"/comments?\d*\.xml$", part) else ():
            if place := _place(note.get("ref")):
                looks.notes[place] = "".join(text.text or "" for text in note.iter("{*}t"))
    return looks


def _sums_above(formula: str, reference: str | None, y: int) -> bool:
    """Its own column, so not a running total, nor a figure beside the table."""
    match = _DOWN_A_COLUMN.fullmatch(formula)
    if not match or not match[1]:
        return bool(match) and formula.startswith("SUBTOTAL")
    return (reference or "").rstrip("0123456789") == match[1] and int(match[2]) < int(match[3]) <= y


def _place(reference: str | None) -> Place | None:
    if not (match := _CELL.fullmatch(reference or "")):
        return None
    x = 0
    for letter in match[1]:
        x = 26 * x + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, x - 1
