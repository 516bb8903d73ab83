"""Reads each page from its text or, failing that, by OCR, and names the pages that gave nothing."""

from collections.abc import Callable, Container
from contextlib import closing
from dataclasses import dataclass, field, replace

import pypdfium2 as pdfium

from rag_core.errors import UnreadableFileError
from rag_core.messages import joined, say
from rag_core.reading import limits, ocr
from rag_core.reading.blocks import Block, Reading
from rag_core.reading.formats.pdf import pictures, seen_words
from rag_core.reading.formats.pdf.annotations import annotations_of
from rag_core.reading.formats.pdf.drawn import Drawn, drawn_on
from rag_core.reading.formats.pdf.footnotes import usual_size
from rag_core.reading.formats.pdf.layout import Flow, blocks_from
from rag_core.reading.formats.pdf.line_numbers import without_line_numbers
from rag_core.reading.formats.pdf.lines import NOT_STORED, PageLine, Style, Word, lines_of
from rag_core.reading.formats.pdf.pdfium import SLANTED, PageText, opened
from rag_core.reading.formats.pdf.placing import runs_of
from rag_core.reading.formats.pdf.ruled_tables import ruled_tables
from rag_core.reading.formats.pdf.stated_headings import Stated, believable, bookmarks, tagged
from rag_core.schemas import Doubt, Notice, ReadingReport
from rag_core.schemas.documents import in_ranges

SCAN = say("files.a_scan")
_GARBLED = say("files.garbled")
_LINES_OF_A_STAMP = 2
_FEWEST_BOOKMARKS = 3
_PAGES_TRIED_FOR_TAGS = 15


@dataclass(frozen=True)
class Page:
    flows: list[Flow] = field(default_factory=list)
    """The upright text, and then any that is set sideways."""
    extras: list[str] = field(default_factory=list)
    """Text outside the flow: stamps, watermarks, notes, and fields with no label beside them."""
    fault: str | None = None
    by_ocr: bool = False
    wants_ocr: bool = False
    hidden: int = 0
    is_faint: bool = False
    has_unread_picture: bool = False
    ocr_failure: str | None = None
    stated: list[Stated] = field(default_factory=list)

    @property
    def lines(self) -> list[PageLine]:
        return [line for flow in self.flows for line in flow.every_line]


def read(data: bytes, by_ocr: Container[int] = ()) -> Reading:
    with opened(data) as document:
        limits.check(len(document), limits.MOST_PAGES, "pages")
        marked = bookmarks(document)
        pages: list[Page] = []
        has_tags = sum(map(len, marked.values())) < _FEWEST_BOOKMARKS
        for index in range(len(document)):
            if index == _PAGES_TRIED_FOR_TAGS:  # Tags are slow to read, and many files tag no heading.
                has_tags = has_tags and any(page.stated for page in pages)
            page = _read_page(document, index, index + 1 in by_ocr, has_tags)
            pages.append(replace(page, stated=[*marked.get(index, []), *page.stated]))
        claims = document.get_metadata_dict()
    return replace(reading_of(pages), claims={"title": claims["Title"], "author": claims["Author"]})


def reading_of(pages: list[Page]) -> Reading:
    blocks = blocks_from([page.flows for page in pages], believable([page.stated for page in pages]))
    extras: dict[str, int] = {}
    for number, page in enumerate(pages, 1):
        for text in page.extras:
            extras.setdefault(text, number)
    notes = [Block(text, "note", page=number) for text, number in extras.items()]
    blocks = sorted([*blocks, *notes], key=lambda block: block.page or 0)
    blocks = [replace(block, by_ocr=True) if pages[(block.page or 1) - 1].by_ocr else block for block in blocks]
    unread: dict[str, list[int]] = {}
    for number, page in enumerate(pages, 1):
        if page.fault:
            unread.setdefault(page.fault, []).append(number)
    wants_ocr = any(page.wants_ocr for page in pages)
    remedy = ocr.remedy() if wants_ocr else ""
    failed: dict[str, list[int]] = {}
    for number, page in enumerate(pages, 1):
        if page.ocr_failure:
            failed.setdefault(page.ocr_failure, []).append(number)
    retry = say("files.ocr_try_again")
    if failed and not blocks:
        raise UnreadableFileError(joined([joined(failed, ", "), retry], ". "))
    if unread and not blocks:
        raise UnreadableFileError(joined([say("files.nothing_legible", cause=joined(unread, ", ")), remedy], ". "))
    notices = [_unread_notice("pages_unread", fault, numbers, remedy) for fault, numbers in unread.items()]
    notices += [_unread_notice("ocr_failed", cause, numbers, retry) for cause, numbers in failed.items()]
    if remedy and not unread and any(page.by_ocr for page in pages):
        notices.append(Notice(code="ocr_language_missing", message=say("files.ocr_language_missing", remedy=remedy)))
    return Reading(blocks, len(pages), notices, wants_ocr, report=_report(pages, blocks))


def scanned(recognise: Callable[[], list[ocr.Seen]], otherwise: Page) -> Page:
    """Returns the page that OCR reads. If OCR fails or finds no words, returns `otherwise`, with any failure noted."""
    try:
        words = recognise()
    except ocr.OcrError as error:
        return replace(otherwise, fault=None, ocr_failure=str(error))
    if not words:
        return otherwise
    lines = lines_of(runs_of([seen.word for seen in words]), lambda word: Style(word.height, False))
    lines = [replace(line, space_follows=False) for line in lines]
    return Page([Flow(lines)], otherwise.extras, by_ocr=True, wants_ocr=True, is_faint=ocr.is_faint(words))


def _read_page(document: pdfium.PdfDocument, index: int, by_ocr: bool, has_tags: bool) -> Page:
    try:
        with closing(document[index]) as page, closing(PageText(page)) as text:
            return _page(page, text, by_ocr, has_tags)
    except pdfium.PdfiumError:
        return Page(fault=say("files.page_damaged"))


def _page(source: pdfium.PdfPage, text: PageText, by_ocr: bool, has_tags: bool) -> Page:
    drawn, annotations = drawn_on(source), annotations_of(source)
    fault = _fault_of(text, drawn)
    stored, others = ([], {}) if fault == _GARBLED else text.words()
    words, hidden, watermark = seen_words.visible(stored, text, drawn)
    words = seen_words.with_strikes(without_line_numbers(words), text, drawn, annotations)
    stated = tagged(source, text, words) if has_tags else []
    words, fields = seen_words.field_words(words, text, drawn, annotations)
    flows = [_flow(words, text, drawn)]
    extras = [" ".join(dict.fromkeys([*watermark, *others.pop(SLANTED, [])]))]
    for turn in others:
        turned = text.turned(turn)
        sideways, unseen, _ = seen_words.visible(turned.words()[0], turned, drawn)
        hidden += unseen
        if len((flow := _flow(sideways, turned, drawn)).every_line) > _LINES_OF_A_STAMP:
            flows.append(flow)
        else:
            extras.append(" ".join(line.text for line in flow.lines))
    extras = [*filter(None, extras), *fields, *annotations.notes]
    page = Page(list(flows), extras, fault, wants_ocr=bool(fault or by_ocr), hidden=hidden, stated=stated)
    if fault or by_ocr:
        return scanned(lambda: ocr.recognise(text.picture(ocr.DOTS_AN_INCH)), page) if ocr.languages() else page
    if not (pasted := pictures.with_text(text, drawn.pictures, stored)):
        return page
    if not ocr.languages():
        return replace(page, wants_ocr=True, has_unread_picture=True)
    is_scan = sum(rect.area for rect in pasted) > text.area / 2
    if is_scan and (layer := {word for word in stored if text.is_unpainted(word)}):
        # A hidden layer of text that explains so little of a scan is a bad one, and OCR takes its place.
        stored = [word for word in stored if word not in layer]
        flows[0] = _flow(
            [word for word in words if word.index == NOT_STORED or not text.is_unpainted(word)], text, drawn
        )
    from_pictures = scanned(lambda: pictures.recognised(text, pasted, stored, is_scan=is_scan), Page())
    if not from_pictures.lines:
        return replace(page, has_unread_picture=is_scan, ocr_failure=from_pictures.ocr_failure)
    picture_lines = from_pictures.lines
    if page.lines and not is_scan:
        # Large type in a chart or a logo heads no section.
        picture_lines = [replace(line, size=usual_size(page.lines)) for line in picture_lines]
    flows[0] = flows[0]._replace(lines=[*flows[0].lines, *picture_lines])
    return replace(from_pictures, flows=flows, extras=extras, hidden=hidden, stated=stated)


def _flow(words: list[Word], text: PageText, drawn: Drawn) -> Flow:
    def to_lines(some: list[Word]) -> list[PageLine]:
        return lines_of(runs_of(some, text.letters), text.style)

    tables, rest = ruled_tables(words, list(map(text.upright, drawn.lines)), to_lines)
    return Flow(to_lines(rest), tables)


def _fault_of(text: PageText, drawn: Drawn) -> str | None:
    """Returns the reason why the page cannot be read from its stored text, or None if it can."""
    if text.is_garbled():
        return _GARBLED
    return SCAN if _is_only_a_picture(text, drawn) else None


def _is_only_a_picture(text: PageText, drawn: Drawn) -> bool:
    """A scan may carry a stamp or a page number as real text, so a few words do not prove that it was read."""
    if not text.text.strip():
        return bool(drawn.pictures) or len(drawn.shapes) > 50
    return len(text.text.strip()) <= 100 and sum(picture.area for picture in drawn.pictures) > 0.3 * text.area


def _report(pages: list[Page], blocks: list[Block]) -> ReadingReport:
    numbered = list(enumerate(pages, 1))
    doubts = [Doubt(page=n, sign="picture_unread") for n, page in numbered if page.has_unread_picture]
    doubts += [Doubt(page=n, sign="faint_scan") for n, page in numbered if page.is_faint]
    with_scanned_table = {block.page for block in blocks if block.by_ocr and block.kind == "row"}
    return ReadingReport(
        by_ocr=[n for n, page in numbered if page.by_ocr],
        unread=[n for n, page in numbered if page.fault or (page.ocr_failure and not page.lines)],
        hidden=sum(page.hidden for page in pages),
        doubts=doubts + [Doubt(page=n, sign="scanned_table") for n, _ in numbered if n in with_scanned_table],
    )


def _unread_notice(code: str, fault: str, numbers: list[int], remedy: str) -> Notice:
    pages = in_ranges(numbers)
    unread = say("files.page_unread" if len(numbers) == 1 else "files.pages_unread", pages=pages, cause=fault)
    return Notice(code=code, message=joined([unread, remedy]))
