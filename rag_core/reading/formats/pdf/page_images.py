"""Draws a page, with the boxes of a quote. The boxes are found when asked for, so the catalog stores none."""

from contextlib import closing, suppress
from io import BytesIO

from PIL.Image import Image

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import ocr
from rag_core.reading.blocks import CAPTION
from rag_core.reading.formats import picture
from rag_core.reading.formats.pdf.drawn import drawn_on
from rag_core.reading.formats.pdf.figures import figure_beside
from rag_core.reading.formats.pdf.lines import Rect
from rag_core.reading.formats.pdf.pdfium import PageText, opened, picture_of
from rag_core.reading.ocr import Box
from rag_core.schemas import PageImage
from rag_core.text.normalising import letters

_WIDTH = 1300
_SHORTEST_PIECE = 12

_Glyphs = list[tuple[str, Box]]


def show(data: bytes, page: int, quote: str, lead: str, is_sequel: bool, by_ocr: bool = False) -> PageImage:
    """Returns a picture of the page, with the boxes that the quote fills on it.

    `lead` is the text before the quote. `is_sequel` means that the quote starts on the page before, so only its end can
    be on this one.
    """
    if b"%PDF-" in data[:1024]:
        image, glyphs = _pdf_page(data, page, bool(quote), by_ocr)
    else:
        image, glyphs = _scan(picture.page(data, page - 1), bool(quote))
    text = "".join(letters(glyph) for glyph, _ in glyphs)
    glyph_at = [n for n, (glyph, _) in enumerate(glyphs) for _ in letters(glyph)]  # one for each letter of `text`
    wanted = letters(quote)
    spans = _end_of(wanted, text) if is_sequel else _pieces_of(wanted, letters(lead)[-40:], text)
    boxes: list[Box] = []
    for start, end in spans:
        quoted = glyphs[glyph_at[start] : glyph_at[end - 1] + 1]
        boxes += _by_line([box for _, box in quoted])
    caption = CAPTION.match((lead + quote).rpartition("\n")[2]) or CAPTION.match(quote)
    figure = _figure(data, page, boxes) if boxes and caption and caption["figure"] and b"%PDF-" in data[:1024] else None
    image.thumbnail((_WIDTH, 3 * _WIDTH))
    buffer = BytesIO()
    image.convert("RGB").save(buffer, "JPEG", quality=82)
    return PageImage(jpeg=buffer.getvalue(), boxes=boxes, figure=figure)


def _pdf_page(data: bytes, number: int, with_text: bool, by_ocr: bool) -> tuple[Image, _Glyphs]:
    with opened(data) as document:
        if not 1 <= number <= len(document):
            raise UnreadableFileError(say("files.no_such_page", number=number))
        with closing(document[number - 1]) as page, closing(PageText(page)) as text:
            if with_text and by_ocr and ocr.languages():
                return _scan(picture_of(page, ocr.DOTS_AN_INCH), with_text)
            image = picture_of(page, round(72 * _WIDTH / page.get_width()))
            glyphs = text.glyphs()
            _check_korean_is_drawn(image, glyphs)
            return image, glyphs if with_text else []


def _figure(data: bytes, number: int, caption: list[Box]) -> Box | None:
    with opened(data) as document, closing(document[number - 1]) as page, closing(PageText(page)) as text:
        corners = (corner for box in map(text.shown_at, caption) for corner in (box[:2], box[2:]))
        drawn = drawn_on(page)
        figure = figure_beside(
            Rect.between(*corners), list(map(text.upright, [*drawn.pictures, *drawn.shapes])), text.bounds
        )
        if figure is None:
            return None
        left, top, right, bottom = (side / _WIDTH for side in text.pixels(figure, (_WIDTH, _WIDTH)))
        return left, top, right, bottom


def _scan(image: Image, with_text: bool) -> tuple[Image, _Glyphs]:
    if with_text and ocr.languages():
        with suppress(ocr.OcrError):  # the page is then shown with its quote unmarked
            return image, [(seen.word.text, seen.box) for seen in ocr.recognise(image)]
    return image, []


def _check_korean_is_drawn(image: Image, glyphs: _Glyphs) -> None:
    """Where the file embeds no Korean font and the machine has none, PDFium draws nothing for Hangul."""
    grey = image.convert("L")
    width, height = image.size
    places = [
        (left * width, top * height, right * width, bottom * height)
        for text, (left, top, right, bottom) in glyphs
        if "가" <= text <= "힣"
    ]
    if places and all(len(set(grey.crop(place).tobytes())) <= 1 for place in places[:50]):
        raise UnreadableFileError(say("files.no_korean_font"))


def _pieces_of(wanted: str, lead: str, text: str) -> list[tuple[int, int]]:
    """Returns the spans of `text` that hold `wanted`.

    It is found whole if possible, and otherwise piece by piece, as where a page stores a row's cells in another order.
    """
    for before in (lead, ""):
        if wanted and (start := text.find(before + wanted)) >= 0:
            return [(start + len(before), start + len(before + wanted))]
    spans: list[tuple[int, int]] = []
    at = 0
    while at + _SHORTEST_PIECE <= len(wanted):
        size = _SHORTEST_PIECE - 1
        while at + size < len(wanted) and wanted[at : at + size + 1] in text:
            size += 1
        if size >= _SHORTEST_PIECE:
            start = text.find(wanted[at : at + size], spans[-1][1] if spans else 0)
            start = start if start >= 0 else text.find(wanted[at : at + size])
            spans.append((start, start + size))
        at += size if size >= _SHORTEST_PIECE else 1
    return spans


def _end_of(wanted: str, text: str) -> list[tuple[int, int]]:
    """Returns the span of the longest ending of `wanted` that is near the start of `text`, if there is one."""
    for cut in range(1, len(wanted) - 8):
        ending = wanted[cut:]
        start = text.find(ending)
        if 0 <= start < 200:
            return [(start, start + len(ending))]
    return []


def _by_line(boxes: list[Box]) -> list[Box]:
    """Merges neighbouring boxes that are on the same line."""
    lines: list[Box] = []
    for box in boxes:
        last = lines[-1] if lines else box
        is_level = min(last[3], box[3]) - max(last[1], box[1]) > 0.4 * min(last[3] - last[1], box[3] - box[1])
        if lines and is_level:
            lines[-1] = (min(last[0], box[0]), min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3]))
        else:
            lines.append(box)
    return lines
