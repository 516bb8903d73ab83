"""`read`: a document, some of its pages, or what it has on a subject, in order. `look`: a page as a picture."""

import re
from collections.abc import Container, Set
from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool, ToolOutput, tool
from rag_core.messages import say
from rag_core.reading.blocks import FIGURE
from rag_core.search.naming import the_document
from rag_core.storage.records import DerivedSource, LiveRevision, OutlineEntry, StoredPassage
from rag_core.text.normalising import letters, numbers
from rag_core.text.terms import terms

_OUTLINE_ON_A_CARD = 400
_FULL_OUTLINE = 12_000
_MOST_FIGURES = 60
_MOST_AT_ONCE = 2000
"""No more passages than this are fetched for one call. It is more than any prompt has room for."""


@dataclass(frozen=True)
class PassagesRead:
    document: LiveRevision
    sources: list[StoredPassage]
    total: int
    """How many passages were looked through."""

    @property
    def subject(self) -> str:
        return self.document.source


@tool
def read(
    corpus: Corpus,
    document: LiveRevision,
    *,
    pages: Container[int] | None = None,
    section: Set[str] = frozenset(),
    positions: range | None = None,
) -> PassagesRead:
    """Returns a document's passages in order.

    `section` has the search terms of a heading or a subject. `positions` count passages from 0.
    """
    text = corpus.text_of(document.id)
    whole = text.passages(positions.start, positions.stop) if positions else text.passages()
    passages = [passage for passage in whole if pages is None or passage.page in pages]
    return PassagesRead(document, on_subject(passages, section) if section else passages, len(whole))


def on_subject(passages: list[StoredPassage], subject: Set[str]) -> list[StoredPassage]:
    """Returns the passages under a heading that names the subject, or else those that have most of its terms."""
    figures = numbers(" ".join(subject))

    def has_most(text: str) -> bool:
        return len(subject & set(terms(text))) > len(subject) / 2

    def is_under_it(passage: StoredPassage) -> bool:
        return any(figures <= numbers(title) and has_most(title) for title in passage.heading.split(" > "))

    return list(filter(is_under_it, passages)) or [passage for passage in passages if has_most(passage.with_heading)]


class ReadCall(ModelTool):
    """Reads a document in order: all of it, some pages or one section. Or gives its full outline and figures."""

    name: ClassVar[str] = "read"
    document: str = Field(description="Its file name.")
    pages: str = Field("", description='Such as "3-5, 9".')
    section: str = Field("", description="A heading from its outline.")
    outline: bool = False
    start: int = Field(0, ge=0, le=10**9, description="Where to go on from, as an earlier result says.")

    @classmethod
    def describe(cls, document: LiveRevision, corpus: Corpus) -> str:
        if document.sheets:
            return ""
        entries = corpus.text_of(document.id).outline()
        size = f"{sum(entry.characters for entry in entries):,} characters."
        outline = _outline(entries, _OUTLINE_ON_A_CARD)
        return f"{size} Outline: {outline}" if outline else size

    def in_words(self) -> str:
        if self.pages:
            return say("tools.reading_pages", name=self.document, pages=self.pages.replace("-", "–"))
        if self.section:
            return say("tools.reading_section", name=self.document, section=self.section)
        return say("tools.reading", name=self.document)

    def run(self, corpus: Corpus) -> ToolOutput:
        document = the_document(corpus, self.document)
        if self.outline:
            outline = _outline(corpus.text_of(document.id).outline(), _FULL_OUTLINE) or "It has no headings."
            lines = [outline, *_figures(corpus.text_of(document.id).passages())]
            return ToolOutput([DerivedSource.of([document], say("tools.outline"), "\n".join(lines))])
        is_whole = not (self.section or (self.pages and document.pages))
        positions = range(self.start, self.start + _MOST_AT_ONCE) if is_whole else None
        pages = _page_numbers(self.pages, document.pages) if self.pages and document.pages else None
        passages = read(corpus, document, pages=pages, positions=positions).sources
        if self.section:
            under_it = [passage for passage in passages if _is_under(passage, self.section)]
            passages = under_it or on_subject(passages, set(terms(self.section)))
        passages = [passage for passage in passages if passage.position >= self.start]
        return ToolOutput(passages, "" if passages else "It has no text there.", is_in_order=True)


class LookCall(ModelTool):
    """Shows you one page of a PDF or a scan as a picture, for a chart, a figure or a table that reads badly as text."""

    name: ClassVar[str] = "look"
    needs_sight: ClassVar[bool] = True
    document: str = Field(description="Its file name.")
    page: int = Field(ge=1)

    @classmethod
    def is_useful(cls, corpus: Corpus) -> bool:
        return any(document.pages for document in corpus.documents)

    def in_words(self) -> str:
        return say("tools.looking", name=self.document, page=self.page)

    def run(self, corpus: Corpus) -> ToolOutput:
        document = the_document(corpus, self.document)
        page = look(corpus, document, self.page)
        note = "Its picture follows. Cite the page's text for it." if page.picture else "Its pages cannot be drawn."
        return ToolOutput(page.sources, note, page.picture)


@dataclass(frozen=True)
class PageSeen:
    subject: str
    sources: list[StoredPassage]
    picture: bytes | None


@tool
def look(corpus: Corpus, document: LiveRevision, page: int) -> PageSeen:
    passages = [passage for passage in corpus.text_of(document.id).passages() if passage.page == page]
    return PageSeen(f"{document.source}, {page}", passages, corpus.picture_of(document, page))


def _outline(entries: list[OutlineEntry], room: int) -> str:
    """Lists the headings with their pages, down to the deepest level that fits in `room` characters."""
    paths = [(entry.heading.split(" > "), entry.page) for entry in entries if entry.heading]
    outline = ""
    for depth in range(1, max((len(path) for path, _ in paths), default=0) + 1):
        first_pages: dict[tuple[str, ...], int | None] = {}
        for path, page in paths:
            for level in range(1, min(depth, len(path)) + 1):
                first_pages.setdefault(tuple(path[:level]), page)
        listed = [f"{path[-1]} (p. {page})" if page else path[-1] for path, page in first_pages.items()]
        deeper = "; ".join(listed)
        if len(deeper) > room:
            is_too_little = outline.count(";") < 2
            return f"{deeper[:room].rpartition('; ')[0]}; … ({len(listed)} in all)" if is_too_little else outline
        outline = deeper
    return outline


def _figures(passages: list[StoredPassage]) -> list[str]:
    """Lists the figures' captions with their pages, at which `look` shows them."""
    captions = ((passage, part) for passage in passages for part in passage.parts if part.callout == FIGURE)
    return [f"{passage.text[part.start : part.end][:150]} (p. {passage.page})" for passage, part in captions][
        :_MOST_FIGURES
    ]


def _page_numbers(written: str, last_page: int) -> set[int]:
    ranges = re.findall(r"(\d{1,6})(?:\s*(?:[-–~]|to)\s*(\d{1,6}))?", written)
    return {page for first, last in ranges for page in range(int(first), min(int(last or first), last_page) + 1)}


def _is_under(passage: StoredPassage, heading: str) -> bool:
    wanted = letters(heading.rpartition(" > ")[2])
    return wanted in map(letters, passage.heading.split(" > "))
