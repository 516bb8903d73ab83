"""PDF files, through PDFium: each page's lines with their place and type size, and the pages that gave none."""

import ctypes
import math
import re
import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rag_core.errors import UnreadableFileError
from rag_core.reading.blocks import Reading
from rag_core.reading.pdf_layout import Line, blocks_from
from rag_core.schemas import Notice

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SCAN = "a picture or scan"
_GARBLED = "in a font that does not say which letters it draws"
_DAMAGED = "damaged"


def read(data: bytes) -> Reading:
    with _PDFIUM, closing(_open(data)) as document:
        pages = [_read_page(document, index) for index in range(len(document))]
    unread: dict[str, list[int]] = {}
    for number, (_, fault) in enumerate(pages, 1):
        if fault:
            unread.setdefault(fault, []).append(number)
    blocks = blocks_from([lines for lines, _ in pages])
    if unread and not blocks:
        raise UnreadableFileError(f"it has no text that can be read: its pages are {' or '.join(unread)}")
    return Reading(blocks, len(pages), [_unread_notice(fault, numbers) for fault, numbers in unread.items()])


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFileError("it is encrypted; save a copy without the password") from error
        raise UnreadableFileError("it is not a PDF, or it is damaged or cut short") from error


def _read_page(document: pdfium.PdfDocument, index: int) -> tuple[list[Line], str | None]:
    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            text = text_page.get_text_range()
            if _is_garbled(text_page, text):
                return [], _GARBLED
            lines = [_line(text_page, match, index + 1) for match in re.finditer(r"\S[^\r\n]*", text)]
            return lines, _SCAN if _is_picture(page, text) else None
    except pdfium.PdfiumError:
        return [], _DAMAGED


def _is_garbled(text_page: pdfium.PdfTextPage, text: str) -> bool:
    sample = range(0, text_page.count_chars(), 7)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(text_page, index) == 1 for index in sample)
    # Old fonts often lack a map and still use the usual codes, which shows in their common words.
    reads_well = len(re.findall(r"\b(?:the|of|and|to|in|is)\b", text, re.I)) > len(text) / 300
    return len(_UNMAPPED.findall(text)) > 0.3 * len(text) or (unmapped > 0.5 * len(sample) and not reads_well)


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scan may carry a stamp or a page number as real text, so a few words do not prove that it was read."""
    if len(text.strip()) > 100:
        return False
    drawn = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    boxes = [item.get_bounds() for item in drawn if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not text.strip():
        return bool(boxes) or len(drawn) > 50
    return sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > 0.3 * math.prod(page.get_size())


def _line(text_page: pdfium.PdfTextPage, match: re.Match[str], page: int) -> Line:
    length = len(match[0].rstrip())
    first, middle, last = (
        max(0, raw.FPDFText_GetCharIndexFromTextIndex(text_page, match.start() + offset))
        for offset in (0, len(match[0][: length // 2 + 1].rstrip()) - 1, length - 1)
    )
    left, first_y, _, _ = text_page.get_charbox(first, loose=True)
    _, last_y, right, _ = text_page.get_charbox(last, loose=True)
    size = sorted(_size(text_page, index) for index in (first, middle, last))[1]
    bold = all(_is_bold(text_page, index) for index in (first, middle, last))
    return Line(match[0], page, left, right, first_y, last_y, size, bold)


def _size(text_page: pdfium.PdfTextPage, index: int) -> float:
    """Many files set every font at size 1 and scale it by the text matrix."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    return float(round(abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d) * 2) / 2)


def _is_bold(text_page: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    return re.search(rb"bold|black|heavy|cmbx|-medi\b", name.value, re.I) is not None


def _unread_notice(fault: str, numbers: list[int]) -> Notice:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    pages = ", ".join("–".join(map(str, run)) for run in runs)
    subject = f"Page {pages} was not read: it is" if len(numbers) == 1 else f"Pages {pages} were not read: each is"
    return Notice(code="pages_unread", message=f"{subject} {fault}.")
