"""What flows through the workflow, and what its nodes work with."""

import operator
import threading
from dataclasses import dataclass
from typing import Annotated, TypedDict

from rag_core.answering.drafts import Draft
from rag_core.answering.evidence import Evidence
from rag_core.answering.follow_ups import Standalone
from rag_core.answering.routing import Classification
from rag_core.answering.summaries.summarising import ReadThrough
from rag_core.answering.writing.agent import Agent
from rag_core.answering.writing.writer import Writer
from rag_core.library.graph import Graph
from rag_core.library.library import Library
from rag_core.models.answer_finder import AnswerFinder
from rag_core.models.reranker import Reranker
from rag_core.retrieval.asked_references import Asked
from rag_core.retrieval.graph_lookup import Lookup
from rag_core.retrieval.searching import Results
from rag_core.schemas import CheckTrace, ModelCall, Notice, SearchTrace, StepTrace, Turn
from rag_core.storage.catalog import LiveRevision
from rag_core.text.language import Language


@dataclass(frozen=True)
class Tools:
    library: Library
    reranker: Reranker
    answer_finder: AnswerFinder
    writer: Writer | None


class State(TypedDict, total=False):
    """A node returns only what it adds or changes."""

    question: str
    history: list[Turn]
    language: Language
    scope: list[LiveRevision]
    visible: set[int]
    """The revisions that the caller may know of, in scope or not."""
    is_selection: bool
    """The user chose the documents in scope one by one."""
    stop: threading.Event
    """Set when the caller no longer listens."""
    classification: Classification
    standalone: Standalone
    graph: Graph
    graph_error: str
    asked: Asked
    lookup: Lookup
    rephrased: str | None
    is_widened: bool
    """The rephrasing is in formal terms, and not just a spelling."""
    results: Results
    evidence: Evidence
    is_uncomputed: bool
    """It asks for a count or total, but could not be mapped to any table."""
    second_step: Results
    found_later: list[Results]
    """By the agent's searches."""
    readings: list[ReadThrough]
    agent: Agent
    model_failed: bool
    model_calls: Annotated[list[ModelCall], operator.add]
    checks: Annotated[list[CheckTrace], operator.add]
    draft: Draft
    searches: Annotated[list[SearchTrace], operator.add]
    notices: Annotated[list[Notice], operator.add]
    steps: Annotated[list[StepTrace], operator.add]


def revisions_in(state: State) -> list[int]:
    return [revision.id for revision in state["scope"]]


def kinds_in(state: State) -> set[str]:
    return {revision.kind for revision in state["scope"] if revision.kind}


class StoppedError(Exception):
    """Ends a step that nobody is waiting for, and with it the language model's reply."""


def check_wanted(state: State) -> None:
    if state["stop"].is_set():
        raise StoppedError
