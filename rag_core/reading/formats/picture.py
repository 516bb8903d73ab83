"""Scans and photographs of pages, by OCR. Each frame of a TIFF is a page."""

import warnings
from functools import partial
from io import BytesIO

from PIL import Image, ImageOps

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits, ocr
from rag_core.reading.blocks import Reading
from rag_core.reading.formats.pdf.page_reader import SCAN, Page, reading_of, scanned

_SMALLEST_SIDE, _LARGEST_SIDE = 1600, 5000


def read(data: bytes) -> Reading:
    unread = Page(fault=SCAN, wants_ocr=True)
    can_read = bool(ocr.languages())
    count = page_count(data)
    limits.check(count, limits.MOST_PAGES, "pages")
    if not can_read:
        return reading_of([unread] * count)
    return reading_of([scanned(partial(ocr.recognise, page(data, n)), unread) for n in range(count)])


def page_count(data: bytes) -> int:
    with _opened(data) as image:
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def page(data: bytes, index: int) -> Image.Image:
    """Returns the page upright, on white, and at a size at which Tesseract reads well."""
    with _opened(data) as image:
        image.seek(index)
        limits.check(image.width * image.height // 10**6, limits.MOST_MEGAPIXELS, "megapixels")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    longer_side = max(flat.size)
    enlarged_side = min(_SMALLEST_SIDE, 3 * longer_side)
    side = min(max(longer_side, enlarged_side), _LARGEST_SIDE)
    return ImageOps.contain(flat, (side, side), Image.Resampling.LANCZOS)


def _opened(data: bytes) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            return Image.open(BytesIO(data), formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP"])
    except Image.DecompressionBombError as error:
        raise UnreadableFileError(say("files.picture_too_large", most=limits.MOST_MEGAPIXELS)) from error
