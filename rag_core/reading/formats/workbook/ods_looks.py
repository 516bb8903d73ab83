"""The looks of an OpenDocument spreadsheet. Its number styles are turned into Excel's format codes."""

import re
import zipfile
from collections.abc import Iterator
from itertools import product

from lxml import etree

from rag_core.reading.containers import Element, attribute, name_of, xml_of
from rag_core.reading.formats.odf_looks import Styles
from rag_core.reading.formats.workbook.looks import MOST_COLUMNS, MOST_ROWS, Looks, Place, sums_above
from rag_core.reading.looks import Look

_READ = ("{*}automatic-styles", "{*}table-column", "{*}table-row", "{*}table")


def looks_of(archive: zipfile.ZipFile) -> dict[str, Looks]:
    """Returns the looks of each sheet, by the sheet's name."""
    styles = _Styles()
    if "styles.xml" in archive.namelist():
        styles.add(xml_of(archive.read("styles.xml")))
    looks_by_sheet: dict[str, Looks] = {}
    sheet = _Sheet(styles)
    for _, element in etree.iterparse(archive.open("content.xml"), tag=_READ, resolve_entities=False):
        match name_of(element):
            case "automatic-styles":
                styles.add(element)
                continue
            case "table-column":
                sheet.add_column(element)
            case "table-row":
                sheet.add_row(element)
            case _:
                looks_by_sheet[attribute(element, "name")] = sheet.looks
                sheet = _Sheet(styles)
        element.clear()
    return looks_by_sheet


class _Styles:
    def __init__(self) -> None:
        self._named: dict[str, Element] = {}
        self._codes: dict[str, str] = {}
        self._looks: dict[str, Look] = {}
        self._holders: list[Element] = []
        self._of_text = Styles([])

    def add(self, holder: Element) -> None:
        self._named |= {
            attribute(element, "name"): element for element in holder.iter() if name_of(element).endswith("style")
        }
        self._holders.append(holder)
        self._of_text = Styles(self._holders)

    def look_of(self, name: str) -> Look:
        if name not in self._looks:
            self._looks[name] = self._of_text.look(etree.Element("cell", {"style-name": name}), Look())
        return self._looks[name]

    def runs_of(self, element: Element, look: Look) -> Iterator[tuple[str, Look]]:
        yield " " if name_of(element) in ("p", "s", "tab", "line-break") else "", look
        yield element.text or "", look
        for child in element:
            yield from self.runs_of(child, self._of_text.look(child, look))
            yield child.tail or "", look

    def code_of(self, name: str) -> str:
        """Returns the format code of the named style.

        A cell's style names a number style or has a parent. A number style's conditions map to the styles of its
        other sections.
        """
        if name not in self._codes:
            self._codes[name] = ""  # This ends the recursion if styles name each other in a ring.
            style = self._named.get(name)
            if style is not None and name_of(style) == "style":
                onward = attribute(style, "data-style-name") or attribute(style, "parent-style-name")
                self._codes[name] = self.code_of(onward)
            elif style is not None:
                self._codes[name] = self._with_sections(style)
        return self._codes[name]

    def _with_sections(self, style: Element) -> str:
        maps = style.findall("{*}map")
        tests = [attribute(section, "condition").removeprefix("value()") for section in maps]
        codes = [self.code_of(attribute(section, "apply-style-name")) or "General" for section in maps]
        if tests not in ([">=0"], [">0"], [">0", "<0"], [">0", "<0", "=0"]):
            codes = [f"[{test}]{code}" for test, code in zip(tests, codes, strict=True)]
        return ";".join([*codes, _code(style) or "General"]) if maps else _code(style)


def _code(style: Element) -> str:
    number = style.find("{*}number")
    if number is None:
        return ""
    digits = "#,##0" if attribute(number, "grouping") == "true" else "0" * _count(number, "min-integer-digits", 20)
    places = attribute(number, "decimal-places")
    least = min(int(attribute(number, "min-decimal-places", places) or 0), 20)
    pattern = f"{digits or '0'}.{('0' * least).ljust(min(int(places or 0), 20), '#')}".rstrip(".")
    pattern += "," * (len(attribute(number, "display-factor")) // 3)

    def written(part: Element) -> str:
        if part is number:
            return pattern
        text = (part.text or "") if name_of(part) in ("text", "currency-symbol") else ""
        is_percent = name_of(style) == "percentage-style"
        return "".join(char if char == "%" and is_percent else f"\\{char}" for char in text)

    code = "".join(map(written, style))
    return "" if code == "0" and not places else code  # This is Excel's "General" format, which needs no code.


class _Sheet:
    def __init__(self, styles: _Styles) -> None:
        self.looks = Looks()
        self._styles = styles
        self._y = 0
        self._column_styles: list[str] = []

    def add_column(self, column: Element) -> None:
        x = len(self._column_styles)
        count = _count(column, "number-columns-repeated", MOST_COLUMNS - x)
        self._column_styles += [attribute(column, "default-cell-style-name")] * count
        if _is_hidden(column):
            self.looks.hidden_columns.update(range(x, x + count))

    def add_row(self, row: Element) -> None:
        ys = range(self._y, self._y + _count(row, "number-rows-repeated", MOST_ROWS - self._y))
        if _is_hidden(row):
            self.looks.hidden_rows.update(ys)
        elif attribute(row, "visibility") in ("collapse", "filter"):
            self.looks.folded_rows.update(ys)
        x = 0
        for cell in row:
            xs = range(x, x + _count(cell, "number-columns-repeated", MOST_COLUMNS - x))
            cell_style = attribute(cell, "style-name") or attribute(row, "default-cell-style-name")
            if attribute(cell, "value-type"):
                for place in product(ys, xs):
                    column_style = self._column_styles[place[1]] if place[1] < len(self._column_styles) else ""
                    self._add_cell(cell, place, cell_style or column_style)
            self._add_remarks(cell, (ys.start, x))
            x = xs.stop
        self._y = ys.stop

    def _add_cell(self, cell: Element, place: Place, style: str) -> None:
        if code := self._styles.code_of(style):
            self.looks.formats[place] = code
        if (look := self._styles.look_of(style)).is_struck:
            self.looks.struck_cells.add(place)
        if cell.find("{*}p/{*}span") is not None:
            runs = [run for line in cell.iterfind("{*}p") for run in self._styles.runs_of(line, look)]
            self.looks.add_runs(place, runs)

    def _add_remarks(self, cell: Element, place: Place) -> None:
        y, x = place
        if formula := attribute(cell, "formula"):  # such as of:=SUM([.B2:.B9])
            as_in_excel = re.sub(r"^\w*:?=|\[\.|(?<=:)\.|\]", "", formula).replace(";", ",")
            if sums_above(as_in_excel, place):
                self.looks.totals.add(y)
        if (note := cell.find("{*}annotation")) is not None:
            self.looks.notes[place] = " ".join("".join(map(str, element.itertext())) for element in note.iter("{*}p"))
        down = _count(cell, "number-rows-spanned", MOST_ROWS)
        across = _count(cell, "number-columns-spanned", MOST_ROWS)
        if down * across > 1:
            self.looks.merged.append((place, (y + down - 1, x + across - 1)))


def _count(element: Element, name: str, most: int) -> int:
    return min(int(attribute(element, name, "1")), most)


def _is_hidden(element: Element) -> bool:
    """Says whether a row or a column is hidden by itself, and not by a filter or with its group."""
    if attribute(element, "visibility") != "collapse":
        return False
    is_in_group = any(name_of(parent).endswith("-group") for parent in element.iterancestors())
    return not is_in_group
