"""Hancom's HWP 5 and HWPX files. python-hwpx gives both as the same XML, which is read by way of HTML."""

import re
import warnings
import zipfile
from html import escape
from io import BytesIO

from hwpx import Hwp5ConversionWarning, Hwp5Error, HwpxDocument

from rag_core.errors import UnreadableFileError, cause_of
from rag_core.messages import say
from rag_core.reading import limits
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.colours import SMALLEST_SEEN, WHITE, blends_in, colour_of
from rag_core.reading.containers import Element, archive_of, attribute, name_of, xml_of
from rag_core.reading.equations import from_hangul
from rag_core.reading.html_blocks import blocks_of
from rag_core.reading.list_numbers import Counters, shown
from rag_core.reading.looks import Look, box, type_mark, type_size
from rag_core.schemas import Notice, ReadingReport

_ASIDES = frozenset({"footNote", "endNote", "header", "footer", "hiddenComment", "masterPage"})
_NO_FILL = ("none", "#FFFFFF")
_NUMBER_STYLES = {
    "HANGUL_SYLLABLE": "ganada",
    "HANGUL_JAMO": "chosung",
    "CIRCLED_DIGIT": "circled",
    "ROMAN_CAPITAL": "I",
    "ROMAN_SMALL": "i",
    "LATIN_CAPITAL": "A",
    "LATIN_SMALL": "a",
}


def read(data: bytes) -> Reading:
    archive, notices = (archive_of(data), []) if data.startswith(b"PK") else _converted(data)
    with archive:
        names = [name for name in archive.namelist() if re.fullmatch(r"Contents/section\d+\.xml", name)]
        writer = _Writer(xml_of(archive.read("Contents/header.xml")))
        names.sort(key=lambda name: (len(name), name))  # This puts section10 after section9.
        names += [name for name in archive.namelist() if re.fullmatch(r"Contents/masterpage\d+\.xml", name)]
        html = "".join(writer.html(xml_of(archive.read(name))) for name in names)
    return Reading(
        [*blocks_of(html), *dict.fromkeys(writer.notes)], notices=notices, report=ReadingReport(hidden=writer.hidden)
    )


def _converted(data: bytes) -> tuple[zipfile.ZipFile, list[Notice]]:
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            archive = zipfile.ZipFile(BytesIO(HwpxDocument.open(data).to_bytes()))
        lost = [str(warning.message) for warning in caught if warning.category is Hwp5ConversionWarning]
        return archive, [Notice(code="part_unread", message=message) for message in lost]
    except Hwp5Error as error:
        if "distribution" in str(error):
            raise UnreadableFileError(say("files.hwp_for_distribution")) from error
        is_locked = re.search("password|encrypt|DRM", str(error), re.I)
        raise UnreadableFileError(
            limits.ENCRYPTED if is_locked else say("files.damaged_because", cause=cause_of(error))
        ) from error


def _look(style: Element) -> Look:
    """Hancom also writes the shape "3D" for text that has no line through it."""
    shape = attribute(style.find("{*}strikeout"), "shape", "NONE")
    shift = (style.find("{*}supscript") is not None) - (style.find("{*}subscript") is not None)
    ink, shade = colour_of(attribute(style, "textColor")), colour_of(attribute(style, "shadeColor"))
    is_unseen = _points(style) < SMALLEST_SEEN or (shade != WHITE and blends_in(ink, shade))
    is_drawn = (
        shape != "NONE" and "3D" not in shape and colour_of(attribute(style.find("{*}strikeout"), "color")) != WHITE
    )
    return Look(is_drawn, is_unseen, shift)


def _points(style: Element | None) -> float:
    return int(attribute(style, "height", "1000")) / 100


class _Writer:
    def __init__(self, header: Element) -> None:
        self._shapes = {attribute(element, "id"): element.find(".//{*}heading") for element in header.iter("{*}paraPr")}
        self._numberings = {
            attribute(element, "id"): list(element.iter("{*}paraHead")) for element in header.iter("{*}numbering")
        }
        self._styles = {attribute(element, "id"): element for element in header.iter("{*}charPr")}
        self._looks = {key: _look(style) for key, style in self._styles.items()}
        self._fills = {attribute(fill, "id"): fill.find("{*}fillBrush/*") for fill in header.iter("{*}borderFill")}
        self._sizes: list[tuple[str, float]] = []
        self.hidden = 0
        self._counters: dict[str, Counters] = {}
        self._outline = "1"
        self._is_deleted = False
        self.notes: list[Block] = []

    def html(self, element: Element) -> str:
        name = name_of(element)
        if name == "secPr":
            self._outline = attribute(element, "outlineShapeIDRef", "1")
        if name in ("deleteBegin", "deleteEnd"):
            self._is_deleted = name == "deleteBegin"
        if name in ("checkBtn", "radioBtn"):
            return escape(f" {box(attribute(element, 'value') == 'CHECKED')} {attribute(element, 'caption')} ")
        if name == "script":
            return "" if self._is_deleted else escape(f" {from_hangul(element.text or '')} ")
        if name in _ASIDES:
            label = "Comment: " if name == "hiddenComment" else ""
            self.notes += [Block(label + block.text, "note") for block in blocks_of(self._inside(element))]
            return ""
        if name == "p":
            tag, number = self._opening(self._shapes.get(attribute(element, "paraPrIDRef")))
            sizes_before = len(self._sizes)
            inner = self._inside(element)
            if element.find(".//{*}subList") is not None:
                tag = "div"  # The text of its tables and shapes is no part of a heading.
            elif next(element.iterancestors("{*}subList"), None) is None:
                inner += type_mark(self._sizes[sizes_before:])
            return f"<{tag}>{escape(number)} {inner}</{tag}>" if inner.strip() else ""
        if name in ("textart", "compose"):
            words = escape(attribute(element, "text") or attribute(element, "composeText")).replace("␍␊", " ")
            return f"<div>{words}</div>" if name == "textart" else words
        if name == "tc":
            spans = [int(attribute(element.find("{*}cellSpan"), side, "1")) for side in ("colSpan", "rowSpan")]
            return '<td colspan="{}" rowspan="{}">{}</td>'.format(*spans, self._inside(element))
        if tag := {"tbl": "table", "tr": "tr", "caption": "caption", "subText": "rt"}.get(name, ""):
            return f"<{tag}>{self._inside(element)}</{tag}>"
        if name == "autoNum" and attribute(element, "numType") not in ("PAGE", "TOTAL_PAGE"):
            return escape(attribute(element, "num")) + " "
        return " " if name in ("tab", "lineBreak", "fwSpace", "nbSpace") else self._inside(element)

    def _inside(self, element: Element) -> str:
        """Returns the HTML of an element's content.

        Only `t`, `mainText` and `subText` hold the document's text. The text of other elements is a field's commands.
        """
        is_text = name_of(element) in ("t", "mainText", "subText")
        key = attribute(next(element.iterancestors("{*}run"), None), "charPrIDRef")
        look, style = self._looks.get(key, Look()), self._styles.get(key)

        def visible(text: str | None) -> str:
            if not (text and is_text) or self._is_deleted:
                return ""
            if text.strip() and (look.is_hidden or self._is_white_on_white(element, style)):
                self.hidden += 1
                return ""
            is_bold = style is not None and style.find("{*}bold") is not None
            self._sizes.append((text, type_size(_points(style), is_bold)))
            return escape(look.of(text))

        return visible(element.text) + "".join(self.html(child) + visible(child.tail) for child in element)

    def _is_white_on_white(self, text: Element, style: Element | None) -> bool:
        """White text is seen if it is shaded, in a shape or a filled cell, or where shapes lie behind the text."""
        if not blends_in(colour_of(attribute(style, "textColor")), WHITE):
            return False
        fills = (
            self._fills.get(attribute(holder, "borderFillIDRef")) for holder in text.iterancestors("{*}tc", "{*}tbl")
        )
        is_filled = any(attribute(fill, "faceColor") not in _NO_FILL for fill in fills if fill is not None)
        has_shapes = text.getroottree().find(".//*[@textWrap='BEHIND_TEXT']") is not None
        is_in_a_shape = next(text.iterancestors("{*}drawText"), None) is not None
        return not (is_filled or has_shapes or is_in_a_shape) and attribute(style, "shadeColor", "none") in _NO_FILL

    def _opening(self, shape: Element | None) -> tuple[str, str]:
        """Returns the HTML tag for a paragraph of this shape, and the number or bullet that it begins with."""
        kind = attribute(shape, "type")
        level = int(attribute(shape, "level", "0"))
        name = self._outline if kind == "OUTLINE" else attribute(shape, "idRef")
        rules = self._numberings.get(name, []) if kind in ("OUTLINE", "NUMBER") else []
        if level >= len(rules):
            return "div", "-" if kind == "BULLET" else ""
        counters = self._counters.setdefault(name, Counters())
        counters.advance(level, max(1, int(attribute(rules[level], "start", "1"))))

        def number(match: re.Match[str]) -> str:
            shown_level = min(int(match[1]), len(rules)) - 1
            style = _NUMBER_STYLES.get(attribute(rules[shown_level], "numFormat"), "")
            return shown(counters.values.get(shown_level, 1), style)

        tag = f"h{level + 1}" if kind == "OUTLINE" and level < 2 else "div"
        return tag, re.sub(r"\^([1-9])", number, rules[level].text or "")
