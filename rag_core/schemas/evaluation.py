"""Test cases for a library, and what a run of them found."""

import statistics
from collections.abc import Set
from datetime import datetime

from pydantic import field_validator

from rag_core.schemas.answers import Turn
from rag_core.schemas.documents import Frozen, Wording
from rag_core.schemas.work import Scope


class ExpectedSource(Frozen):
    """Where an answer lies. With only a `source`, any passage of that document will do."""

    source: str
    text: str | None = None
    passage: str | None = None
    page: int | None = None
    document_id: str | None = None


class Case(Frozen):
    id: str = ""
    question: str
    history: list[Turn] | None = None
    answerable: bool = True
    answers: list[str] = []
    evidence: list[ExpectedSource] = []
    scope: Scope = Scope()
    kept_answer: str = ""
    """The answer that a person marked as right."""
    kept_claim: str = ""
    """The sentence of that answer which says the thing that was asked."""
    is_correction: bool = False
    """Whether a person marked the answer wrong."""

    @field_validator("id", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> str:
        return str(value)


class CaseResult(Frozen):
    id: str
    question: str
    verdicts: dict[str, bool]
    """An answerable case has the verdicts `found`, `attempted` and `correct`. The others have `declined`."""
    seconds: float
    error: Wording | None = None
    """Why the case could not be asked, or why an answer that cites the right place is still not correct."""
    model_failed: bool = False
    """Whether the language model gave no reply, so that the answer is a quoted one."""
    answer: str = ""
    documents: list[str] = []
    """The ids of the documents that the answer may quote or name."""


class Run(Frozen):
    finished: datetime
    results: list[CaseResult]
    stamp: str = ""
    """A fingerprint of the documents and the model that the run used."""

    def without_answers_from(self, documents: Set[str]) -> "Run":
        results = [
            result
            if documents.isdisjoint(result.documents)
            else result.model_copy(update={"answer": "", "documents": []})
            for result in self.results
        ]
        return self.model_copy(update={"results": results})

    @property
    def figures(self) -> dict[str, float]:
        """The share of cases that passed each verdict, and `median_seconds`."""
        names = ("found", "attempted", "correct", "declined")
        verdicts = {
            name: [result.verdicts[name] for result in self.results if name in result.verdicts] for name in names
        }
        shares = {name: sum(passed) / len(passed) for name, passed in verdicts.items() if passed}
        return shares | {"median_seconds": statistics.median(result.seconds for result in self.results)}

    def changes_since(self, earlier: "Run | None") -> list[tuple[CaseResult, str, bool]]:
        """Returns each verdict that differs from the earlier run's for the same question, with its new value."""
        before = {(result.id, result.question): result.verdicts for result in earlier.results} if earlier else {}
        return [
            (result, name, passed)
            for result in self.results
            for name, passed in result.verdicts.items()
            if before.get((result.id, result.question), {}).get(name, passed) != passed
        ]
