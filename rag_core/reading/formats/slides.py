"""PowerPoint files. A slide is a page."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

from pptx.package import Package

from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading, table_row
from rag_core.reading.containers import Element, attribute, name_of, xml_of
from rag_core.schemas import Notice

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read(data: bytes) -> Reading:
    package: Any = Package.open(BytesIO(data))
    slides = list(package.main_document_part.presentation.slides)
    blocks: list[Block] = []
    pictures = []
    for number, slide in enumerate(slides, 1):
        own = list(_shapes(slide.shapes, slide.part))
        title = next((block for block in own if block.kind == "heading"), Block(f"Slide {number}", "heading", 1))
        body = [
            replace(block, kind="paragraph", depth=0) if block.kind == "heading" else block
            for block in own
            if block is not title
        ]
        if not own and slide.element.find(".//{*}pic") is not None:
            pictures.append(str(number))
        notes = _shapes(slide.notes_slide.shapes, slide.part) if slide.has_notes_slide else ()
        body += [
            Block(f"Speaker notes: {text}", "note")
            for text in [" ".join(block.text for block in notes)]
            if text.strip()
        ]
        blocks += [replace(block, page=number) for block in [title, *body] if own or body]
    message = say("files.slides_unread", slides=", ".join(pictures))
    return Reading(blocks, len(slides), [Notice(code="pages_unread", message=message)] if pictures else [])


def _shapes(shapes: Any, part: Any) -> Iterator[Block]:
    """The order in which shapes are stored is the order that a screen reader uses."""
    for shape in shapes:
        role = attribute(shape.element.find("./*/{*}nvPr/{*}ph"), "type")
        if name_of(shape.element) == "grpSp":
            yield from _shapes(shape.shapes, part)
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from _chart(xml_of(shape.chart_part.blob))
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:
            yield from _paragraphs(xml_of(part.related_part(attribute(diagram, "dm")).blob))
        elif role in ("title", "ctrTitle") and shape.text_frame.text.strip():
            yield Block(shape.text_frame.text, "heading", 1)
        elif role not in _FURNITURE:
            yield from _paragraphs(shape.element)


def _paragraphs(element: Element) -> Iterator[Block]:
    for paragraph in element.iter("{*}p"):
        text = "".join(piece.text or " " for piece in paragraph.iter("{*}t", "{*}br"))
        level = int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
        if text.strip():
            yield Block(f"- {text}", "item", level) if level else Block(text)


def _table(table: Any) -> Iterator[Block]:
    above: list[str] = []
    for n, row in enumerate(table.rows):
        above = [
            above[x] if n and cell._tc.vMerge else "" if cell.is_spanned else cell.text
            for x, cell in enumerate(row.cells)
        ]
        yield table_row(above, header=n == 0 and len(table.rows) > 1)


def _chart(chart: Element) -> Iterator[Block]:
    """As the table of its figures."""

    def points(series: Element, *names: str) -> dict[str, str]:
        found = (point for name in names for point in series.iterfind(f"{{*}}{name}//{{*}}pt"))
        return {attribute(point, "idx"): point.findtext("{*}v") or "" for point in found}

    yield from _paragraphs(chart)
    every = list(chart.iter("{*}ser"))
    yield table_row(["", *(" ".join(points(series, "tx").values()) for series in every)], header=True)
    values = [points(series, "val", "yVal") for series in every]
    for index, category in (points(every[0], "cat", "xVal") if every else {}).items():
        yield table_row([category, *(column.get(index, "") for column in values)])
