"""What a feature is given, and what it gives back. `answering/features.py` lists the features."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from rag_core.library.corpus import Corpus
from rag_core.library.tools import ModelTool
from rag_core.messages import Language
from rag_core.quoting.drafts import Draft
from rag_core.schemas import Route, Turn
from rag_core.search.evidence import Evidence
from rag_core.search.query import Query
from rag_core.storage.records import LiveRevision, StoredPassage

Label = Literal[
    "passage", "more", "rework", "write", "each", "which", "lacking", "compare", "list", "mentions", "changed",
    "provision", "cases", "holding", "counterpart", "summary", "recap",
    "hello", "thanks", "goodbye", "about_me", "chat", "unknown",
]  # fmt: skip
"""What a request wants. training/requests/README.md says what each means."""


@dataclass(frozen=True)
class Classification:
    route: Route
    """The class, which is one of four."""
    probabilities: dict[str, float]
    """The chance of each class."""
    label: Label
    subject: str = ""
    """The words that say what to look for. Only labels whose examples mark a subject have one."""
    names: tuple[str, ...] = ()
    """The phrases that say which documents are meant."""


@dataclass(frozen=True)
class Question:
    """A question once its wording has been read. No later step reads the wording to choose a path."""

    text: str
    language: Language
    history: list[Turn]
    classification: Classification
    query: Query
    """What to search for. A follow-up's has the earlier questions as its context."""
    last_cited: list[StoredPassage]
    """For a follow-up, the passages behind the last answer."""

    @property
    def label(self) -> Label:
        return self.classification.label


@dataclass(frozen=True)
class Request:
    """A question that wants a passage. Each feature has subclasses for what it can answer."""

    question: Question

    @property
    def is_tentative(self) -> bool:
        """Such a request yields to one that another feature recognises."""
        return False

    @property
    def needs_evidence(self) -> bool:
        """Otherwise the search only lists some passages beside the answer, and does not rerank them."""
        return True

    @property
    def documents_meant(self) -> list[LiveRevision]:
        """The documents that the request is about, if the feature knows. Each gets its share of a prompt."""
        return []

    def reading_list(self, corpus: Corpus) -> list[StoredPassage]:
        """Gives the passages that a language model must read all of, however many they are."""
        return []

    def first_call(self) -> ModelTool | None:
        """Gives a call that a language model would surely make, so that its first prompt can have the result."""
        return None

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        """Says whether such a model should write the answer. One that calls tools gets every request."""
        route = self.question.classification.route.type
        if route == "chitchat" and evidence.certainty == "none":
            return False
        return evidence.is_near or (route == "question" and bool(evidence.sentences))


@dataclass(frozen=True)
class DirectRequest(Request):
    """A request that a feature answers with its own tool, and with no search."""

    @property
    def needs_evidence(self) -> bool:
        return False

    def suits_a_model_without_tools(self, evidence: Evidence) -> bool:
        return False


class Feature(Protocol):
    """The module `feature.py` of a feature's folder, which has its tools and three functions."""

    TOOLS: list[type[ModelTool]]
    """What a language model is offered. The functions below answer where no model does."""

    def recognise(self, question: Question, corpus: Corpus) -> Request | None:
        """Gives its own kind of request, if the question is one. It works nothing out yet."""

    def answer(self, request: Any, evidence: Evidence, corpus: Corpus) -> Draft | None:
        """Answers a request that it recognised. With None, the answer is quoted from the passages."""

    def amend(self, draft: Draft, request: Request, evidence: Evidence, corpus: Corpus) -> Draft:
        """Adds what it knows to a quoted answer, whichever feature made that."""
