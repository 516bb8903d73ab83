"""Passages as they are stored, with the structure that the public `Passage` leaves out."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rag_core.reading import BlockKind
from rag_core.reading.references.cited_acts import Cited
from rag_core.reading.references.outline import Kind, Outline
from rag_core.schemas import DocumentClass, Notice, Passage, ReadingReport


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

    def __hash__(self) -> int:
        return self.id

    def public(self, score: float | None = None) -> Passage:
        group: Literal["provision", "case"] | None = None
        if self.provision:
            group = "provision"
        elif self.kind == "case":
            group = "case"
        return Passage(
            passage_id=f"p{self.id}",
            document_id=f"d{self.document}",
            source=self.source,
            page=self.page,
            heading=self.heading,
            provision=self.provision or None,
            group=group,
            by_ocr=self.by_ocr,
            text=self.text,
            score=score,
        )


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
