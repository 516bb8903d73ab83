"""Passages as they are stored, with the structure that the public `Passage` leaves out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rag_core.messages import listed
from rag_core.reading import BlockKind
from rag_core.reading.blocks import CONTENTS, REFERENCES, THANKS
from rag_core.reading.references.cited_acts import Cited
from rag_core.reading.references.outline import Kind, Outline
from rag_core.schemas import DocumentClass, Notice, Passage, ReadingReport, TitlePage


def address_of(origin: str) -> str | None:
    """Returns the web address of a document that was fetched from one."""
    return origin if origin.startswith(("http://", "https://")) else None


class LiveRevision(NamedTuple):
    """A document with the revision that is searched now. `id` is the revision's."""

    id: int
    document: int
    collection: str
    source: str
    title: str | None
    content_hash: str
    version: str
    notices: list[dict[str, Any]]
    origin: str
    kind: str | None
    pages: int | None
    sheets: list[Any] | None
    document_class: str
    author: str | None
    year: int | None
    report: dict[str, Any] | None = None
    by_ocr: dict[str, list[int]] | None = None
    lineage: list[Any] | None = None
    since: float = 0
    title_page: dict[str, Any] | None = None

    @property
    def credits(self) -> tuple[str | None, str | None, int | None]:
        """Its title, author and year: as a person set them, or else as the document gives them."""
        return TitlePage(**self.title_page or {}).overridden(self.title, self.author, self.year)

    @property
    def document_id(self) -> str:
        return f"d{self.document}"


class Part(NamedTuple):
    """Where one block lies in a passage's text."""

    kind: BlockKind
    start: int
    end: int
    depth: int
    callout: str
    paragraph: str = ""
    is_overflow: bool = False
    time: str = ""


@dataclass(frozen=True)
class Chunk:
    """A passage that has no id yet."""

    text: str
    heading: str
    page: int | None
    parts: tuple[Part, ...]
    provision: str
    by_ocr: bool

    @property
    def is_note(self) -> bool:
        return self.parts[0].kind == "note"

    @property
    def back_matter(self) -> str:
        """This is "contents", "references" or "acknowledgements" for a passage of such a part, and otherwise empty."""
        return next((part.callout for part in self.parts if part.callout in (CONTENTS, REFERENCES, THANKS)), "")

    @property
    def with_heading(self) -> str:
        """The text as the models read it. It has the heading, since often only that names the passage's subject."""
        return f"{self.heading}\n{self.text}" if self.heading else self.text

    @property
    def digest(self) -> int:
        """A hash that is equal for passages that would get the same vector."""
        return int.from_bytes(hashlib.sha256(self.with_heading.encode()).digest()[:8], signed=True)


@dataclass(frozen=True)
class StoredPassage(Chunk):
    id: int
    revision: int
    position: int
    document: int
    source: str
    document_class: DocumentClass
    title: str | None
    author: str | None
    year: int | None
    kind: Kind | None
    """The kind of its document."""
    origin: str = field(default="", kw_only=True)

    def __hash__(self) -> int:
        return self.id

    @classmethod
    def loose(cls, number: int, source: str, text: str, heading: str = "") -> "StoredPassage":
        """Makes a passage of a text that is in no library, to check a claim against."""
        return StoredPassage(
            text=text,
            heading=heading,
            page=None,
            parts=(Part("paragraph", 0, len(text), 0, ""),),
            provision="",
            by_ocr=False,
            id=number,
            revision=number,
            position=0,
            document=number,
            source=source,
            document_class="about",
            title=None,
            author=None,
            year=None,
            kind=None,
        )

    @property
    def passage_id(self) -> str:
        return f"p{self.id}"

    @property
    def origins(self) -> dict[int, int]:
        """The documents that the text comes from, by revision."""
        return {self.revision: self.document}

    def public(self, score: float | None = None) -> Passage:
        group: Literal["provision", "case"] | None = None
        if self.provision:
            group = "provision"
        elif self.kind == "case":
            group = "case"
        return Passage(
            passage_id=self.passage_id,
            document_id=f"d{self.document}",
            source=self.source,
            page=self.page,
            heading=self.heading,
            provision=self.provision or None,
            group=group,
            by_ocr=self.by_ocr,
            address=address_of(self.origin),
            text=self.text,
            score=score,
        )


@dataclass(frozen=True)
class DerivedSource(StoredPassage):
    """A source that Footnote has made from documents, such as a query's rows or a card. Only an answer keeps it."""

    revisions: tuple[tuple[int, int], ...]
    sql: str

    def __hash__(self) -> int:
        return self.id

    @classmethod
    def of(cls, documents: Sequence[LiveRevision], what: str, text: str, sql: str = "") -> "DerivedSource":
        """`what` says what kind of result it is. The same result always gets the same id, which no passage has."""
        names = [document.source for document in documents]
        digest = hashlib.sha256(repr((names, sql, text)).encode()).digest()
        return cls(
            text=text,
            heading=what if names else "",
            page=None,
            parts=(Part("paragraph", 0, len(text), 0, ""),),
            provision="",
            by_ocr=False,
            id=-1 - int.from_bytes(digest[:5]),
            revision=0,
            position=0,
            document=documents[0].document if documents else 0,
            source=listed(names, "en", 3) or what,
            document_class="about",
            title=None,
            author=None,
            year=None,
            kind=None,
            revisions=tuple((document.id, document.document) for document in documents),
            sql=sql,
        )

    @property
    def passage_id(self) -> str:
        return f"r{-self.id}"

    @property
    def origins(self) -> dict[int, int]:
        return dict(self.revisions)

    def public(self, score: float | None = None) -> Passage:
        drawn_from = tuple(dict.fromkeys(f"d{document}" for _, document in self.revisions))
        return super().public(score).model_copy(update={"drawn_from": drawn_from, "sql": self.sql or None})


class OutlineEntry(NamedTuple):
    """One heading of a document, with the page where it starts and the amount of text under it."""

    heading: str
    page: int | None
    characters: int


@dataclass(frozen=True)
class Quote:
    """A stretch of one passage's text."""

    passage: StoredPassage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def paragraph(self) -> str | None:
        return next((part.paragraph for part in self.passage.parts if self.start < part.end), "") or None

    @property
    def time(self) -> str | None:
        return next((part.time for part in self.passage.parts if self.start < part.end), "") or None


class NumberedSection(NamedTuple):
    """A numbered section of a document. Its text is in the passages from `start` up to `stop`."""

    number: str
    title: str
    under: str
    """The headings above it."""
    is_headed: bool
    """Whether its number is in a heading, and not at the start of a paragraph."""
    start: int
    stop: int


class Sheet(NamedTuple):
    """One table of a spreadsheet. Its rows are in the passages from `start` up to `stop`."""

    name: str
    columns: list[str]
    start: int
    stop: int


@dataclass(frozen=True)
class Parsed:
    """Everything that is stored about a file's contents."""

    chunks: list[Chunk]
    pages: int | None
    notices: list[Notice]
    wants_ocr: bool
    outline: Outline
    aliases: dict[str, str]
    cited: list[Cited]
    sheets: list[Sheet]
    report: ReadingReport = field(default_factory=ReadingReport)
    details: dict[str, str | int] = field(default_factory=dict)
    tables: dict[int, bytes] = field(default_factory=dict)
    """Each sheet's typed cells as a Parquet file, by the position of its first passage."""
    sections: list[NumberedSection] = field(default_factory=list)
    title_page: TitlePage = field(default_factory=TitlePage)
    main_part_ends: int | None = None
    """The position of the passage at which an act's numbers start again."""
