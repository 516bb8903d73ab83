"""Pictures that hold text which the page does not store: a scan under a stamp, or a pasted notice."""

import numpy as np
from PIL import Image, ImageDraw

from rag_core.reading import ocr
from rag_core.reading.formats.pdf.lines import Rect, Word
from rag_core.reading.formats.pdf.pdfium import PageText

_SMALLEST = 0.03
"""Of the page. A logo or a signature is smaller."""
_EXPLAINED = 0.12
"""A picture with stored text over this much of it is a background, or a scan that has its own layer of text."""
_FEWEST_STROKES = 400


def with_text(text: PageText, pictures: list[Rect], words: list[Word]) -> list[Rect]:
    """Those that are mostly one shade, with rows of fine strokes in another. A photograph is not."""
    if sum(picture.area for picture in pictures) < _SMALLEST * text.area:
        return []
    large = [rect for rect in map(text.upright, pictures) if rect.width > 100 and rect.height > 8]
    stored = [word.rect for word in words]
    bare = [rect for rect in large if sum(w.area for w in stored if rect.holds(w.middle)) < _EXPLAINED * rect.area]
    if sum(rect.area for rect in bare) < _SMALLEST * text.area:
        return []
    alone = _alone(text, bare, words, 100)
    parts = [(rect, np.asarray(alone.crop(text.pixels(rect, alone.size)), np.int16)) for rect in bare]
    strokes = {rect: _strokes(pixels) for rect, pixels in parts if pixels.size}
    return [stroke for stroke in strokes if strokes[stroke]] if sum(strokes.values()) >= _FEWEST_STROKES else []


def recognised(text: PageText, pictures: list[Rect], words: list[Word], *, is_scan: bool) -> list[ocr.Seen]:
    """Placed as the page's own words are."""
    found = ocr.recognise(_alone(text, pictures, words, ocr.DOTS_AN_INCH), may_turn=is_scan)
    found = found if is_scan else ocr.sure_lines(found)
    if not found:
        return []
    first = text.shown_at(found[0].box)
    across, up = first.left - found[0].word.left, first.bottom - found[0].word.y
    return [
        other._replace(word=word._replace(left=word.left + across, right=word.right + across, y=word.y + up))
        for other in found
        for word in [other.word]
    ]


def _alone(text: PageText, pictures: list[Rect], words: list[Word], dots_an_inch: int) -> Image.Image:
    page = text.picture(dots_an_inch).convert("L")
    alone = Image.new("L", page.size, 255)
    for place in (text.pixels(picture, page.size) for picture in pictures):
        alone.paste(page.crop(place), place)
    pen = ImageDraw.Draw(alone)
    for word in words:
        pen.rectangle(text.pixels(word.rect, page.size), 255)
    return alone


def _strokes(pixels: np.ndarray) -> int:
    from_ground = abs(pixels - np.median(pixels))
    if (from_ground < 30).mean() < 0.6:
        return 0
    in_rows = np.diff(from_ground > 70, axis=1).sum(1) // 2
    return int(in_rows[in_rows >= 10].sum())
