"""What a page draws beside its text: pictures, lines that may strike words out, tick boxes, and boxes that cover."""

import ctypes
from bisect import bisect, insort
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rag_core.reading.colours import WHITE, Colour
from rag_core.reading.formats.pdf.lines import Rect

_THICKEST_LINE = 3
_SIDES_OF_A_BOX = (6, 17)
_MOST_SEGMENTS = 200
_DEEPEST_FORM = 8


@dataclass
class Drawn:
    """What a page draws, in the page's own coordinates."""

    pictures: list[Rect] = field(default_factory=list)
    lines: list[Rect] = field(default_factory=list)
    squares: list[Rect] = field(default_factory=list)
    small: list[Rect] = field(default_factory=list)
    """Anything that could be the tick in a square."""
    covers: list[Rect] = field(default_factory=list)
    """Boxes that are drawn over text."""
    grounds: dict[Colour, list[Rect]] = field(default_factory=dict)
    """The other filled boxes, by colour."""
    boxes: list[tuple[int, Rect]] = field(default_factory=list)
    """Each filled box, with the number of `lines` that were drawn before it, and that it may paint over."""
    shapes: list[Rect] = field(default_factory=list)
    """Every path, for telling how far a figure reaches."""


class _Reader:
    def __init__(self) -> None:
        self.drawn = Drawn()
        self._texts: list[tuple[Any, pdfium.PdfMatrix | None]] = []
        self._text_levels: list[Rect] = []
        self._floats = [ctypes.c_float() for _ in range(4)]

    def take(self, item: Any, matrix: pdfium.PdfMatrix | None, depth: int = 0) -> None:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self._texts.append((item, matrix))
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
            inner = _matrix(item, matrix)
            for n in range(raw.FPDFFormObj_CountObjects(item)):
                self.take(raw.FPDFFormObj_GetObject(item, n), inner, depth + 1)
        elif kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH):
            rect = self._bounds(item, matrix)
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.drawn.pictures.append(rect)
            else:
                self._path(item, rect, matrix)

    def _bounds(self, item: Any, matrix: pdfium.PdfMatrix | None) -> Rect:
        raw.FPDFPageObj_GetBounds(item, *self._floats)
        sides = [side.value for side in self._floats]
        return Rect(*(matrix.on_rect(*sides) if matrix else sides))

    def _is_over_text(self, box: Rect) -> bool:
        """Tells whether text has been drawn where a box goes. Text is measured only now, as most pages have no box."""
        for text in self._texts:
            insort(self._text_levels, self._bounds(*text), key=_level)
        self._texts.clear()
        first, last = (bisect(self._text_levels, y, key=_level) for y in (box.bottom, box.top))
        return any(text.left < box.right - 1 and text.right > box.left + 1 for text in self._text_levels[first:last])

    def _path(self, item: Any, rect: Rect, matrix: pdfium.PdfMatrix | None) -> None:
        self.drawn.shapes.append(rect)
        narrow, wide = sorted((rect.width, rect.height))
        if narrow <= _THICKEST_LINE:
            self.drawn.lines.append(rect)
            return
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        count = raw.FPDFPath_CountSegments(item)
        raw.FPDFPath_GetDrawMode(item, filled, stroked)
        fill = _fill(item) if filled.value else None
        if wide <= _SIDES_OF_A_BOX[1]:
            is_square = count in (4, 5) and narrow >= _SIDES_OF_A_BOX[0] and wide - narrow < 1
            is_box = is_square and stroked.value and fill in (None, WHITE) and _is_upright(_segments(item, matrix))
            if is_box:
                self.drawn.squares.append(rect)
            else:
                self.drawn.small.append(rect)
            return
        if fill and count <= 5:
            self.drawn.boxes.append((len(self.drawn.lines), rect))
        if fill and count <= 5 and self._is_over_text(rect):
            self.drawn.covers.append(rect)
        elif fill:
            self.drawn.grounds.setdefault(fill, []).append(rect)
        if count <= _MOST_SEGMENTS and stroked.value:
            self.drawn.lines += [
                segment for segment in _segments(item, matrix) if min(segment.width, segment.height) < 0.5
            ]


def drawn_on(page: pdfium.PdfPage) -> Drawn:
    reader, handle = _Reader(), page.raw
    for n in range(raw.FPDFPage_CountObjects(handle)):
        reader.take(raw.FPDFPage_GetObject(handle, n), None)
    return reader.drawn


def _matrix(item: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix).multiply(outer or pdfium.PdfMatrix())


def _level(rect: Rect) -> float:
    return rect.middle[1]


def _fill(item: Any) -> Colour | None:
    """Returns the colour of the fill, or None if what is under it shows through."""
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(item, *channels)
    red, green, blue, opacity = (channel.value for channel in channels)
    return (red, green, blue) if opacity == 255 else None


def _segments(item: Any, outer: pdfium.PdfMatrix | None) -> list[Rect]:
    matrix = _matrix(item, outer)
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for n in range(raw.FPDFPath_CountSegments(item)):
        segment = raw.FPDFPath_GetPathSegment(item, n)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)))
    return [Rect.between(start, end) for (start, _), (end, kind) in pairwise(points) if kind == raw.FPDF_SEGMENT_LINETO]


def _is_upright(sides: list[Rect]) -> bool:
    return len(sides) >= 3 and all(min(side.width, side.height) < 0.5 for side in sides)
