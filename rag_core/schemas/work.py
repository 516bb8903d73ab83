"""Saved conversations, uploads on their way in, and what the pages show of a passage."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypedDict

from rag_core.schemas.answers import Answer, Passage
from rag_core.schemas.documents import DocumentClass, Frozen, Wording


class Within(TypedDict, total=False):
    """The keyword arguments that narrow a search. None stands for all."""

    collection: str | None
    collections: Sequence[str] | None
    """The only collections that the caller may know of. No error or answer names anything outside them."""
    documents: Sequence[str] | None
    document_class: DocumentClass | None
    author: str | None
    year: int | None


class Scope(Frozen):
    """`Within`, as it is stored."""

    collection: str | None = None
    documents: list[str] | None = None
    document_class: DocumentClass | None = None
    author: str | None = None
    year: int | None = None

    def within(self) -> Within:
        return Within(
            collection=self.collection,
            documents=self.documents,
            document_class=self.document_class,
            author=self.author,
            year=self.year,
        )


class Conversation(Frozen):
    conversation_id: str
    title: str
    scope: Scope
    updated: datetime


class Exchange(Frozen):
    exchange_id: int
    conversation_id: str
    question: str
    reply: Wording
    """The answer's text. With no answer, it says why there is none, or is empty if answering never finished."""
    answer: Answer | None


class Job(Frozen):
    job_id: int
    source: str
    collection: str
    state: Literal["waiting", "reading", "added", "replaced", "unchanged", "failed", "held"]
    """A `held` upload has the name of a different document, and waits for a person's choice."""
    document_id: str | None = None
    cause: Wording | None = None

    @property
    def is_finished(self) -> bool:
        return self.state not in ("waiting", "reading")


class PassageInContext(Frozen):
    passage: Passage
    before: list[Passage]
    after: list[Passage]
    is_replaced: bool
    """True if the passage's document has a newer version."""
    pages: int | None
    """How many pages can be shown as pictures."""


class PageImage(Frozen):
    jpeg: bytes
    boxes: list[tuple[float, float, float, float]]
    """The boxes around the quote: left, top, right and bottom, as shares of the picture's width and height."""
    figure: tuple[float, float, float, float] | None = None
    """The box around the figure, where the quote is its caption."""


Stage = Literal[
    "unknown",
    "reading",
    "added_later",
    "scope",
    "routing",
    "search",
    "duplicate",
    "fusion",
    "rerank",
    "decline",
    "prompt",
    "choice",
    "cited",
]


class Loss(Frozen):
    """Where a passage dropped out of an answer."""

    stage: Stage
    explanation: str
    passage: Passage | None = None
    words: str = ""
    parts: list["Loss"] = []
    """For sentences that no one passage holds, the fate of each, with its `words`. The rest is the earliest of them."""
