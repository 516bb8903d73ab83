"""The headings that a PDF states, in its bookmarks or tags, and the lines of the page that they stand for.

A stated heading counts only where the page shows it, so none is invented.
"""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from rag_core.reading.formats.pdf.lines import LineCell, PageLine, Word
from rag_core.reading.formats.pdf.pdfium import PageText
from rag_core.text.normalising import letters

_NOT_A_TITLE = re.compile(r"^(?:\(\w{1,4}\) )?[a-z]+ |.{60}[.;,:]$|.{200}")
_NUMBER_BEFORE = re.compile(r"(?:chapter|part|section|article|appendix|제)?(?:\d+|[ivxl]+|[a-z])?\d*[장절편관]?")
_MOST_LINES = 4
_MOST_ELEMENTS = 3000


class Stated(NamedTuple):
    text: str
    level: int


def bookmarks(document: pdfium.PdfDocument) -> dict[int, list[Stated]]:
    """Returns the bookmarks by the index of their page."""
    by_page: dict[int, list[Stated]] = {}
    for bookmark in document.get_toc():
        if (target := bookmark.get_dest()) and (index := target.get_index()) is not None:
            by_page.setdefault(index, []).append(Stated(bookmark.get_title().strip(), bookmark.level + 1))
    return by_page


def tagged(page: pdfium.PdfPage, text: PageText, words: list[Word]) -> list[Stated]:
    """Returns the text of the page's elements H1 to H6."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return []
    try:
        elements = [(level, set(_marks(element))) for level, element in _heading_elements(tree)]
    finally:
        raw.FPDF_StructTree_Close(tree)
    marked = [(text.mark_of(word), word.text) for word in words] if elements else []
    return [Stated(" ".join(word for mark, word in marked if mark in marks), level) for level, marks in elements]


def _heading_elements(tree: Any) -> Iterator[tuple[int, Any]]:
    name = ctypes.create_string_buffer(16)
    waiting = [raw.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(raw.FPDF_StructTree_CountChildren(tree))]
    for _, element in zip(range(_MOST_ELEMENTS), waiting, strict=False):
        size = raw.FPDF_StructElement_GetType(element, name, len(name)) if element else 0
        kind = name.raw[: size - 2].decode("utf-16-le", "ignore") if 0 < size <= len(name) else ""
        if re.fullmatch("H[1-6]", kind):
            yield int(kind[1]), element
        elif element and kind not in ("P", "L", "Table", "TOC"):
            waiting += _children(element)


def _children(element: Any) -> list[Any]:
    count = raw.FPDF_StructElement_CountChildren(element)
    return [child for n in range(count) if (child := raw.FPDF_StructElement_GetChildAtIndex(element, n))]


def _marks(element: Any) -> Iterator[int]:
    """Yields the ids of the pieces of the page that an element and its descendants hold."""
    waiting = [element]
    for _, holder in zip(range(_MOST_ELEMENTS), waiting, strict=False):
        count = raw.FPDF_StructElement_CountChildren(holder)
        yield from (
            mark for n in range(count) if (mark := raw.FPDF_StructElement_GetChildMarkedContentID(holder, n)) >= 0
        )
        waiting += _children(holder)


def believable(pages: list[list[Stated]]) -> list[list[Stated]]:
    """Leaves out what is no title. Where most are none, the text is set in a heading's style, and none counts."""
    titles = [[stated for stated in page if not _NOT_A_TITLE.search(stated.text)] for page in pages]
    return titles if 2 * sum(map(len, titles)) > sum(map(len, pages)) else [[] for _ in pages]


def with_stated(page: list[PageLine], headings: list[Stated]) -> list[PageLine]:
    """Joins the lines of each stated heading into one, which has its level."""
    page = list(page)
    for stated in headings:
        wanted = letters(stated.text)
        spans = list(_spans(page, wanted)) if wanted else []
        if span := max(spans, key=lambda span: (page[span.start].size, page[span.start].bold), default=None):
            lines = page[span]
            whole = LineCell(" ".join(line.text for line in lines), lines[0].left, max(line.right for line in lines))
            page[span] = [replace(lines[0], cells=(whole,), level=stated.level)]
    return page


def _spans(page: list[PageLine], wanted: str) -> Iterator[slice]:
    """Yields the runs of lines that say just this. The page may put a number before it that a bookmark lacks."""
    for start in range(len(page)):
        said = ""
        for stop in range(start + 1, min(start + _MOST_LINES, len(page)) + 1):
            said += page[stop - 1].letters
            if page[stop - 1].level or not said or len(said) > len(wanted) + 12:
                break
            if said.endswith(wanted) and _NUMBER_BEFORE.fullmatch(said.removesuffix(wanted)):
                yield slice(start, stop)
