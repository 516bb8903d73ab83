"""OpenDocument presentations. A slide is a page."""

import re
from collections.abc import Iterator

from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import Element, archive_of, attribute, name_of
from rag_core.reading.formats.cards import Shape
from rag_core.reading.formats.odt import OdtToHtml
from rag_core.reading.formats.slides import Slide, reading_of
from rag_core.reading.html_blocks import blocks_of

_FURNITURE = ("page-number", "date-time", "footer", "header")


def read(data: bytes) -> Reading:
    with archive_of(data) as archive:
        writer = OdtToHtml(archive)
        return reading_of([_slide(page, writer) for page in writer.content.iterfind("{*}body/*/{*}page")])


def _slide(page: Element, writer: OdtToHtml) -> Slide:
    if writer.styles.of(page).get("visibility") == "hidden":
        return Slide([], hidden=1)
    notes = (
        block for element in page.iterfind("{*}notes") for shape in _shapes(element, writer) for block in shape.blocks
    )
    speaker_notes = " ".join(block.text for block in notes)
    return Slide(list(_shapes(page, writer)), speaker_notes, page.find(".//{*}image") is not None)


def _shapes(parent: Element, writer: OdtToHtml) -> Iterator[Shape]:
    for element in parent:
        role = attribute(element, "class")
        if name_of(element) == "g":
            yield from _shapes(element, writer)
        elif name_of(element) != "notes" and role not in _FURNITURE and attribute(element, "display") != "none":
            blocks = blocks_of(writer.html(element))
            if role == "title" and blocks:
                blocks = [Block(" ".join(block.text for block in blocks), "heading", 1)]
            # One file uses one unit throughout, and only proportions matter.
            sizes = (re.sub("[a-z]", "", attribute(element, name, "0")) for name in ("x", "y", "width", "height"))
            yield Shape(blocks, *map(float, sizes))
