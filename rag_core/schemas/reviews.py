"""Questions put to many documents, and what changed between two."""

from datetime import datetime
from typing import Literal

from rag_core.schemas.answers import Answer
from rag_core.schemas.documents import Frozen

Matter = Literal["figure", "date", "party", "negation"]


class Change(Frozen):
    kind: Literal["added", "removed", "changed", "moved"]
    heading: str
    old: str | None
    new: str | None
    old_marks: list[tuple[int, int]] = []
    new_marks: list[tuple[int, int]] = []
    """The places of the words that differ."""
    matters: list[Matter] = []
    """What is not the same in them. A party is any name with a capital."""
    old_passage_id: str | None = None
    new_passage_id: str | None = None


class Diff(Frozen):
    """Those that change a figure, a date, a party or a negation come first."""

    old: str
    new: str
    changes: list[Change]


class Versions(Frozen):
    documents: list[str]
    """Their ids, oldest first if the order is known."""
    is_ordered: bool


class Decision(Frozen):
    """A person's word on a cell."""

    by: str
    at: datetime
    is_correction: bool
    answer: str
    quote: str = ""
    passage_id: str | None = None
    page: int | None = None
    is_outdated: bool = False
    """The document has changed since."""
    asked_as: str | None = None
    """The question as it was then, if it has been reworded since."""


class ReviewRow(Frozen):
    document_id: str
    source: str
    cells: list[Answer | None]
    """One for each question. Null only in a saved review that has not come to it yet."""
    decisions: list[Decision | None] = []


class Review(Frozen):
    questions: list[str]
    rows: list[ReviewRow]


class SavedReview(Frozen):
    review_id: str
    title: str
    questions: list[str]
    documents: list[str]
    is_running: bool
