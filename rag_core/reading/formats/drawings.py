"""DrawingML, in which Word and PowerPoint both keep the text of shapes, tables, charts and SmartArt."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import zip_longest

from rag_core.reading.blocks import Block, table_row
from rag_core.reading.containers import Element, attribute, name_of
from rag_core.reading.equations import from_office
from rag_core.reading.list_numbers import Counters, shown
from rag_core.reading.looks import Look, box_in_font
from rag_core.reading.number_formats import shown as in_format

_NUMBERS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_DAY_ZERO = date(1899, 12, 30)


def paragraphs(element: Element) -> Iterator[Block]:
    counters = Counters()
    for paragraph in element.iter("{*}p"):
        level = int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
        if (text := "".join(map(_piece, paragraph))).strip():
            marker = _marker(paragraph, level, counters)
            yield Block(f"{marker} {text}", "item", max(level, 1)) if marker else Block(text)


def _piece(piece: Element) -> str:
    if name_of(piece) not in ("r", "fld"):
        return " " if name_of(piece) == "br" else from_office(piece)
    style = piece.find("{*}rPr")
    text = piece.findtext("{*}t") or ""
    if len(text.strip()) == 1 and "\uf000" < text.strip() < "\uf100":
        text = box_in_font(attribute(piece.find("*/{*}sym"), "typeface"), ord(text.strip())) or text
    shift = float(attribute(style, "baseline", "0").rstrip("%"))
    return Look(attribute(style, "strike", "noStrike") != "noStrike", shift=shift).of(text)


def _marker(paragraph: Element, level: int, counters: Counters) -> str:
    if (rule := paragraph.find("{*}pPr/{*}buAutoNum")) is None:
        return "-" if level else ""
    counters.advance(level, int(attribute(rule, "startAt", "1")))
    style = attribute(rule, "type")
    return shown(counters.values[level], _NUMBERS.get(style[:7], "1")) + (")" if "Paren" in style else ".")


def table(element: Element) -> Iterator[Block]:
    rows = element.findall("{*}tr")
    texts: list[str] = []
    for n, row in enumerate(rows):
        cells = zip_longest(row.findall("{*}tc"), texts)
        texts = [_cell_text(cell, text_above) for cell, text_above in cells if cell is not None]
        yield table_row(texts, header=n == 0 and len(rows) > 1)


def _cell_text(cell: Element, text_above: str | None) -> str:
    """A cell that is merged with the one above repeats its text. One that is merged sideways is empty."""
    if _is_on(cell, "vMerge"):
        return text_above or ""
    return "" if _is_on(cell, "hMerge") else _text(cell)


def chart(root: Element) -> Iterator[Block]:
    """Yields a chart's titles, and then its figures as a table."""
    yield from paragraphs(root)
    all_series = list(root.iter("{*}ser"))
    yield table_row(["", *(" ".join(_points(series, "tx").values()) for series in all_series)], header=True)
    values = [_points(series, "val", "yVal") for series in all_series]
    names = {index: name for series in all_series for index, name in _points(series, "cat", "xVal").items()}
    for index in sorted({index for column in values for index in column}):
        yield table_row([names.get(index, str(index + 1)), *(column.get(index, "") for column in values)])


def _points(series: Element, *names: str) -> dict[int, str]:
    """Returns a series' points by index, from the first of the named children that it has.

    Categories may have levels, with the innermost first. An outer level's name applies until its next name.
    """
    children = (series.find(f"{{*}}{name}") for name in names)
    holder = next((child for child in children if child is not None), None)
    if holder is None:
        return {}
    codes = [holder.findtext(".//{*}formatCode")]
    if "val" in names:
        codes.append(attribute(series.find("{*}dLbls/{*}numFmt"), "formatCode"))
    code = next((candidate for candidate in codes if candidate and candidate != "General"), "")
    inner, *outer = [
        {int(attribute(point, "idx")): _value(point.findtext("{*}v") or "", code) for point in level.iter("{*}pt")}
        for level in holder.findall(".//{*}lvl") or [holder]
    ]
    for level in outer:
        name = ""
        for index in sorted(inner):
            name = level.get(index, name)
            inner[index] = f"{name} {inner[index]}"
    if "tx" in names and not inner:  # A series' name may be a bare value, with no points.
        return {0: holder.findtext("{*}v") or ""}
    return inner


def _value(text: str, code: str) -> str:
    try:
        number = float(text)
        if "yy" in code:
            return str(_DAY_ZERO + timedelta(number))
        return str(in_format(number, code)) if code else text
    except (ValueError, ArithmeticError):
        return text


def _text(element: Element) -> str:
    return " ".join(block.text for block in paragraphs(element))


def _is_on(element: Element, name: str) -> bool:
    return attribute(element, name) in ("1", "true")
