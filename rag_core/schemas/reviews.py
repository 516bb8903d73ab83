"""Questions put to many documents, and what changed between two."""

from datetime import datetime
from typing import Literal

from rag_core.schemas.answers import Answer
from rag_core.schemas.documents import Frozen

Matter = Literal["figure", "date", "party", "negation", "duty"]


class Change(Frozen):
    kind: Literal["added", "removed", "changed", "moved"]
    heading: str
    old: str | None
    new: str | None
    old_marks: list[tuple[int, int]] = []
    new_marks: list[tuple[int, int]] = []
    """`old_marks` and `new_marks` are the places of the words that differ."""
    matters: list[Matter] = []
    """The kinds of thing that differ between the two texts. A party is any name with a capital letter."""
    columns: list[str] = []
    """For rows of a table, the names of its columns."""
    old_passage_id: str | None = None
    new_passage_id: str | None = None


class Diff(Frozen):
    """The changes between two texts. Changes to a figure, a date, a party, a negation or a duty come first."""

    old: str
    new: str
    changes: list[Change]


class Versions(Frozen):
    documents: list[str]
    """The documents' ids, oldest first if the order is known."""
    is_ordered: bool


class Decision(Frozen):
    """A person's confirmation or correction of a cell's answer."""

    by: str
    at: datetime
    is_correction: bool
    answer: str
    quote: str = ""
    passage_id: str | None = None
    page: int | None = None
    is_outdated: bool = False
    """True if the document has changed since the decision."""
    asked_as: str | None = None
    """The question as it was worded at the time of the decision, if it has been reworded since."""


class ReviewRow(Frozen):
    document_id: str
    source: str
    cells: list[Answer | None]
    """There is a cell for each question. It is null only in a saved review that has not reached it yet."""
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
