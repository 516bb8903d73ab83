"""A page as a picture, with the boxes of a quote. They are found when asked for, so the catalog stores none."""

from contextlib import closing, suppress
from io import BytesIO

from PIL.Image import Image

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import ocr
from rag_core.reading.formats import picture
from rag_core.reading.formats.pdf.pdfium import PageText, opened, picture_of
from rag_core.reading.ocr import Box
from rag_core.schemas import PageImage
from rag_core.text.normalising import letters

_WIDTH = 1300
_SHORTEST_PIECE = 12

_Glyphs = list[tuple[str, Box]]


def show(data: bytes, page: int, quote: str, lead: str, is_sequel: bool, by_ocr: bool = False) -> PageImage:
    """`lead` is the text before the quote. On the page after its own, `is_sequel`, only its end can be."""
    image, glyphs = (
        _pdf_page(data, page, bool(quote), by_ocr)
        if b"%PDF-" in data[:1024]
        else _scan(picture.page(data, page - 1), bool(quote))
    )
    owners = [n for n, (text, _) in enumerate(glyphs) for _ in letters(text)]
    text, wanted = "".join(letters(text) for text, _ in glyphs), letters(quote)
    spans = _end_of(wanted, text) if is_sequel else _pieces_of(wanted, letters(lead)[-40:], text)
    boxes = [
        box
        for start, end in spans
        for box in _by_line([glyphs[n][1] for n in range(owners[start], owners[end - 1] + 1)])
    ]
    image.thumbnail((_WIDTH, 3 * _WIDTH))
    image.convert("RGB").save(buffer := BytesIO(), "JPEG", quality=82)
    return PageImage(jpeg=buffer.getvalue(), boxes=boxes)


def _pdf_page(data: bytes, number: int, with_text: bool, by_ocr: bool) -> tuple[Image, _Glyphs]:
    with opened(data) as document:
        if not 1 <= number <= len(document):
            raise UnreadableFileError(say("files.no_such_page", number=number))
        with closing(document[number - 1]) as page, closing(PageText(page)) as text:
            if with_text and by_ocr and ocr.languages():
                return _scan(picture_of(page, ocr.DOTS_AN_INCH), with_text)
            image, glyphs = picture_of(page, round(72 * _WIDTH / page.get_width())), text.glyphs()
            _check_korean_is_drawn(image, glyphs)
            return image, glyphs if with_text else []


def _scan(image: Image, with_text: bool) -> tuple[Image, _Glyphs]:
    if with_text and ocr.languages():
        with suppress(ocr.OcrError):  # the page is then shown with its quote unmarked
            return image, [(seen.word.text, seen.box) for seen in ocr.recognise(image)]
    return image, []


def _check_korean_is_drawn(image: Image, glyphs: _Glyphs) -> None:
    """Where the file embeds no Korean font and the machine has none, PDFium draws nothing for Hangul."""
    grey, (width, height) = image.convert("L"), image.size
    places = [
        (left * width, top * height, right * width, bottom * height)
        for text, (left, top, right, bottom) in glyphs
        if "가" <= text <= "힣"
    ]
    if places and all(len(set(grey.crop(place).tobytes())) <= 1 for place in places[:50]):
        raise UnreadableFileError(say("files.no_korean_font"))


def _pieces_of(wanted: str, lead: str, text: str) -> list[tuple[int, int]]:
    """Whole if possible; else piece by piece, as where a page stores a row's cells in another order."""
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
    ends = (wanted[start:] for start in range(1, len(wanted) - 8))
    return next(([(text.find(end), text.find(end) + len(end))] for end in ends if 0 <= text.find(end) < 200), [])


def _by_line(boxes: list[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in boxes:
        last = lines[-1] if lines else box
        level = min(last[3], box[3]) - max(last[1], box[1]) > 0.4 * min(last[3] - last[1], box[3] - box[1])
        if lines and level:
            lines[-1] = (min(last[0], box[0]), min(last[1], box[1]), max(last[2], box[2]), max(last[3], box[3]))
        else:
            lines.append(box)
    return lines
