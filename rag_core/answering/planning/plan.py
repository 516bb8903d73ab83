"""All that is read from a question's wording. Later steps go by this, and never read the wording to choose a path."""

from dataclasses import dataclass, field
from typing import Literal

from rag_core.answering.planning.follow_ups import Standalone
from rag_core.answering.planning.routing import Classification
from rag_core.answering.planning.surveys import Listing, Survey
from rag_core.answering.planning.versions_asked import Pair, VersionsAsked
from rag_core.legal.inquiry import Inquiry
from rag_core.messages import Language
from rag_core.retrieval.named_documents import Narrowed
from rag_core.tables.sheet_answers import SheetAnswer

Shape = Literal["small_talk", "summary", "recap", "each_document", "more", "last_answer", "figure", "passage"]
"""`more` of the last answer, that `last_answer` again in another form, a `figure` over rows, or any other `passage`."""


@dataclass(frozen=True)
class Plan:
    classification: Classification
    standalone: Standalone
    language: Language
    shape: Shape = "passage"
    survey: Survey | Listing | Pair | None = None
    versions: VersionsAsked = field(default_factory=VersionsAsked)
    documents: Narrowed | None = None
    """The reports or the case that it names."""
    inquiry: Inquiry | None = None
    """What it asks of acts and cases. None for a library that has neither."""
    from_sheet: SheetAnswer | None = None
    """Whether a question fits a sheet is only known by working it out, so this is the answer or the refusal."""
    has_names: bool = False
    wants_writing: bool = False

    @property
    def is_settled(self) -> bool:
        """By a sheet, so that search only lists the passages."""
        return self.from_sheet is not None and self.from_sheet.is_firm

    @property
    def first_step(self) -> str:
        steps = {"small_talk": "reply", "summary": "summarise", "recap": "summarise", "each_document": "survey"}
        return steps.get(self.shape, "search")
