"""Documents, and what adding them reports."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from rag_core.messages import say

DocumentClass = Literal["primary", "trace", "library", "about"]
DOCUMENT_CLASSES: tuple[DocumentClass, ...] = get_args(DocumentClass)
DEFAULT_COLLECTION = "default"


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Notice(Frozen):
    """Something that was not done, or not done in full. Programs match on `code`."""

    code: str
    message: str


class Document(Frozen):
    document_id: str
    source: str
    collection: str
    document_class: DocumentClass
    title: str | None = None
    author: str | None = None
    year: int | None = None
    size: int
    pages: int | None
    passages: int
    embedded: int
    """How many of its passages have a vector from the configured embedder."""
    added: datetime
    notices: list[Notice] = []
    kind: Literal["act", "case"] | None = None
    """An act is any document with numbered provisions, a contract included."""

    @property
    def status(self) -> str:
        return (
            say("library.ready")
            if self.embedded >= self.passages
            else say("library.searchable", percent=self.embedded * 100 // self.passages)
        )


class Act(Frozen):
    """A document with numbered provisions."""

    document_id: str
    source: str
    title: str
    unit: str
    """What it calls them: section, article, rule, regulation, clause or 조."""
    provisions: list[str]
    aliases: list[str]


class AddResult(Frozen):
    """What became of one file."""

    source: str
    status: Literal["added", "replaced", "unchanged", "skipped", "failed", "renamed", "removed"]
    document_id: str | None = None
    cause: str | None = None
    """Why it was skipped or failed."""
    notices: list[Notice] = []


class Progress(Frozen):
    """`done` of `total` files read, bytes of a model downloaded, passages embedded or questions asked."""

    stage: Literal["reading", "downloading", "embedding", "asking"]
    done: int
    total: int
    name: str = ""

    def __str__(self) -> str:
        if self.stage == "downloading":
            return say("library.downloading", name=self.name, done=self.done // 10**6, total=self.total // 10**6)
        if self.stage == "reading":
            count = say("library.reading", done=min(self.done + 1, self.total), total=self.total)
            return f"{count}: {self.name}" if self.name else count
        if self.stage == "asking":
            return say("library.asking", done=self.done, total=self.total)
        return say("library.embedding", done=self.done, total=self.total)


OnProgress = Callable[[Progress], None]
