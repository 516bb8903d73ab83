"""Reads pictures that hold text which the page does not store: a scan under a stamp, or a pasted notice."""

import numpy as np
from PIL import Image, ImageDraw

from rag_core.reading import ocr
from rag_core.reading.formats.pdf.lines import Rect, Word
from rag_core.reading.formats.pdf.pdfium import PageText

_SMALLEST = 0.03
"""The least share of the page that pictures must cover to be read. A logo or a signature is smaller."""
_EXPLAINED = 0.12
"""A picture with stored text over this much of it is a background, or a scan that has its own layer of text."""
_FEWEST_STROKES = 400


def with_text(text: PageText, pictures: list[Rect], words: list[Word]) -> list[Rect]:
    """Returns the pictures that seem to hold text.

    These are mostly one shade, with rows of fine strokes in another. A photograph is not.
    """
    if sum(picture.area for picture in pictures) < _SMALLEST * text.area:
        return []
    large = [rect for rect in map(text.upright, pictures) if rect.width > 100 and rect.height > 8]
    stored = [word.rect for word in words]
    bare = [
        rect for rect in large if sum(box.area for box in stored if rect.holds(box.middle)) < _EXPLAINED * rect.area
    ]
    if sum(rect.area for rect in bare) < _SMALLEST * text.area:
        return []
    alone = _alone(text, bare, words, 100)
    parts = [(rect, np.asarray(alone.crop(text.pixels(rect, alone.size)), np.int16)) for rect in bare]
    strokes = {rect: _strokes(pixels) for rect, pixels in parts if pixels.size}
    if sum(strokes.values()) < _FEWEST_STROKES:
        return []
    return [rect for rect, count in strokes.items() if count]


def recognised(text: PageText, pictures: list[Rect], words: list[Word], *, is_scan: bool) -> list[ocr.Seen]:
    """Returns the words that OCR finds in the pictures, in the same coordinates as the page's own words."""
    seen_words = ocr.recognise(_alone(text, pictures, words, ocr.DOTS_AN_INCH), may_turn=is_scan)
    seen_words = seen_words if is_scan else ocr.sure_lines(seen_words)
    if not seen_words:
        return []
    first = text.shown_at(seen_words[0].box)
    across, up = first.left - seen_words[0].word.left, first.bottom - seen_words[0].word.y
    placed = []
    for seen in seen_words:
        word = seen.word
        moved = word._replace(left=word.left + across, right=word.right + across, y=word.y + up)
        placed.append(seen._replace(word=moved))
    return placed


def _alone(text: PageText, pictures: list[Rect], words: list[Word], dots_an_inch: int) -> Image.Image:
    """Draws the pictures alone on a white page, with the stored words blanked out."""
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
