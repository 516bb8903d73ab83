"""PowerPoint files. A slide is a page."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any, NamedTuple

from pptx.package import Package

from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.containers import Element, attribute, name_of, xml_of
from rag_core.reading.formats import drawings
from rag_core.reading.formats.cards import Shape, with_cards_joined
from rag_core.reading.formats.slide_colours import SlideColours
from rag_core.schemas import Notice, ReadingReport

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
_PAINTED = ("{*}spPr/{*}solidFill", "{*}spPr/{*}gradFill", "{*}spPr/{*}blipFill", "{*}style")


class Slide(NamedTuple):
    shapes: list[Shape]
    notes: str = ""
    has_pictures: bool = False
    hidden: int = 0


def read(data: bytes) -> Reading:
    deck: Any = Package.open(BytesIO(data))
    deck = deck.main_document_part.presentation
    return reading_of([_slide(slide, deck.slide_width, deck.slide_height) for slide in deck.slides])


def reading_of(slides: list[Slide]) -> Reading:
    blocks: list[Block] = []
    for number, slide in enumerate(slides, 1):
        on_slide = with_cards_joined(slide.shapes)
        title = next((block for block in on_slide if block.kind == "heading"), Block(f"Slide {number}", "heading", 1))
        body = [
            replace(block, kind="paragraph", depth=0) if block.kind == "heading" else block
            for block in on_slide
            if block is not title
        ]
        if slide.notes.strip():
            body.append(Block(f"Speaker notes: {slide.notes}", "note"))
        if on_slide or body:
            blocks += [replace(block, page=number) for block in [title, *body]]
    unread = [
        n for n, slide in enumerate(slides, 1) if slide.has_pictures and not any(shape.blocks for shape in slide.shapes)
    ]
    notice = Notice(code="pages_unread", message=say("files.slides_unread", slides=", ".join(map(str, unread))))
    report = ReadingReport(unread=unread, hidden=sum(slide.hidden for slide in slides))
    return Reading(blocks, len(slides), [notice] if unread else [], report=report)


def _slide(slide: Any, width: int | None, height: int | None) -> Slide:
    root = xml_of(slide.part.blob)
    if attribute(root, "show") in ("0", "false"):
        return Slide([], hidden=1)
    shapes, hidden = [], 0
    colours = SlideColours(slide, root)
    for element in _leaves(root):
        if element.find(".//{*}rPr[@sz]") is not None or element.find(".//{*}rPr/*") is not None:
            hidden += colours.remove_unseen(element, is_over_others=_is_over_others(element, colours.layers))
        shape = Shape(list(_blocks(element, slide.part)), *_place(element))
        is_beyond = width and height and (shape.left > width or shape.top > height)
        is_off = is_beyond or min(shape.left + shape.width, shape.top + shape.height) < 0
        names = (holder.find("*/{*}cNvPr") for holder in [element, *element.iterancestors("{*}grpSp")])
        if is_off or any(attribute(name, "hidden") in ("1", "true") for name in names):
            hidden += bool(shape.blocks)
        else:
            shapes.append(shape)
    notes = _leaves(xml_of(slide.notes_slide.part.blob)) if slide.has_notes_slide else ()
    speaker_notes = " ".join(block.text for element in notes for block in _blocks(element, slide.part))
    return Slide(shapes, speaker_notes, root.find(".//{*}pic") is not None, hidden)


def _is_over_others(shape: Element, layers: list[Element]) -> bool:
    """Tells whether a picture or a filled shape may lie behind a shape, on its slide or on the slide's layout."""
    left, top, width, height = _place(shape)
    for other in (other for layer in layers for other in layer.iter("{*}sp", "{*}pic") if other is not shape):
        is_painted = name_of(other) == "pic" or any(other.find(path) is not None for path in _PAINTED)
        x, y, wide, high = _place(other) if is_painted else (0, 0, 0, 0)
        overlaps = x < left + width and left < x + wide and y < top + height and top < y + high
        if is_painted and (overlaps or not width or not wide):
            return True
    return False


def _leaves(parent: Element) -> Iterator[Element]:
    """Yields the shapes in stored order, which is the order that a screen reader follows.

    Of several alternatives it takes the first that has text, since the rest are pictures.
    """
    for element in parent:
        if name_of(element) == "AlternateContent":
            yield from next((_leaves(choice) for choice in element if choice.find(".//{*}t") is not None), ())
        elif name_of(element) in ("cSld", "spTree", "grpSp"):
            yield from _leaves(element)
        elif name_of(element) in ("sp", "graphicFrame"):
            yield element


def _blocks(shape: Element, part: Any) -> Iterator[Block]:
    role = attribute(shape.find("./*/{*}nvPr/{*}ph"), "type")
    if (table := shape.find(".//{*}tbl")) is not None:
        yield from drawings.table(table)
    elif (chart := shape.find(".//{*}chart")) is not None:
        yield from drawings.chart(xml_of(part.related_part(attribute(chart, "id")).blob))
    elif (diagram := shape.find(".//{*}relIds")) is not None:
        yield from drawings.paragraphs(xml_of(part.related_part(attribute(diagram, "dm")).blob))
    elif role in ("title", "ctrTitle"):
        if title := " ".join(block.text for block in drawings.paragraphs(shape)):
            yield Block(title, "heading", 1)
    elif role not in _FURNITURE:
        yield from drawings.paragraphs(shape)


def _place(shape: Element) -> tuple[float, float, float, float]:
    """Returns a shape's left, top, width and height on the slide. All are zero where the layout sets the place.

    A group scales and moves the shapes within it.
    """

    def pair(element: Element, name: str) -> list[float]:
        setting = element.find(f"*/{{*}}xfrm/{{*}}{name}")
        return [float(attribute(setting, axis) or attribute(setting, f"c{axis}", "0")) for axis in "xy"]

    corner, size = pair(shape, "off"), pair(shape, "ext")
    for group in shape.iterancestors("{*}grpSp"):
        for n in (0, 1):
            inner_size = pair(group, "chExt")[n]
            scale = pair(group, "ext")[n] / inner_size if inner_size else 1
            corner[n] = pair(group, "off")[n] + (corner[n] - pair(group, "chOff")[n]) * scale
            size[n] *= scale
    return corner[0], corner[1], size[0], size[1]
