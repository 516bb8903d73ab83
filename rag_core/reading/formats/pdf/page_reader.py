"""Reads each page from its text or, failing that, by OCR, and names the pages that gave nothing."""

from contextlib import closing
from dataclasses import dataclass, field, replace

import pypdfium2 as pdfium

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading import limits, ocr
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.formats.pdf.layout import blocks_from
from rag_core.reading.formats.pdf.lines import Line, Style, lines_of
from rag_core.reading.formats.pdf.pdfium import PageText, opened, picture_of
from rag_core.schemas import Notice

SCAN = say("files.a_scan")
_GARBLED = say("files.garbled")


@dataclass(frozen=True)
class Page:
    lines: list[Line] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    """Text outside the flow: what runs sideways, and what was typed into a form."""
    fault: str | None = None
    by_ocr: bool = False
    wants_ocr: bool = False


def read(data: bytes) -> Reading:
    with opened(data) as document:
        limits.check(len(document), limits.MOST_PAGES, "pages")
        return reading_of([_read_page(document, index) for index in range(len(document))])


def reading_of(pages: list[Page]) -> Reading:
    blocks = blocks_from([page.lines for page in pages])
    extras: dict[str, int] = {}
    for number, page in enumerate(pages, 1):
        for text in page.extras:
            extras.setdefault(text, number)
    blocks = sorted([*blocks, *(Block(text, "note", page=n) for text, n in extras.items())], key=lambda b: b.page or 0)
    blocks = [replace(block, by_ocr=True) if pages[(block.page or 1) - 1].by_ocr else block for block in blocks]
    unread: dict[str, list[int]] = {}
    for number, page in enumerate(pages, 1):
        if page.fault:
            unread.setdefault(page.fault, []).append(number)
    wants_ocr = any(page.wants_ocr for page in pages)
    remedy = ocr.remedy() if wants_ocr else ""
    if unread and not blocks:
        raise UnreadableFileError(f"{say('files.nothing_legible', cause=', '.join(unread))}. {remedy}".strip(". "))
    notices = [_unread_notice(fault, numbers, remedy) for fault, numbers in unread.items()]
    if remedy and not unread:
        notices.append(Notice(code="ocr_language_missing", message=say("files.ocr_language_missing", remedy=remedy)))
    return Reading(blocks, len(pages), notices, wants_ocr)


def scanned(words: list[ocr.Seen], otherwise: Page) -> Page:
    if not words:
        return otherwise
    lines = lines_of([seen.word for seen in words], lambda word: Style(word.height, False))
    return Page([replace(line, space_follows=False) for line in lines], by_ocr=True, wants_ocr=True)


def _read_page(document: pdfium.PdfDocument, index: int) -> Page:
    try:
        with closing(document[index]) as page, closing(PageText(page)) as text:
            fault = _GARBLED if text.is_garbled() else SCAN if text.is_picture() else None
            words, sideways = ([], "") if fault == _GARBLED else text.words()
            extras = [sideways] * bool(sideways) + text.filled_in()
            as_stored = Page(lines_of(words, text.style), extras, fault, wants_ocr=bool(fault))
            if fault and ocr.languages():
                return scanned(ocr.recognise(picture_of(page, ocr.DOTS_AN_INCH)), as_stored)
            return as_stored
    except pdfium.PdfiumError:
        return Page(fault=say("files.page_damaged"))


def _unread_notice(fault: str, numbers: list[int], remedy: str) -> Notice:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    pages = ", ".join("–".join(map(str, run)) for run in runs)
    unread = say("files.page_unread" if len(numbers) == 1 else "files.pages_unread", pages=pages, cause=fault)
    return Notice(code="pages_unread", message=f"{unread} {remedy}".strip())
