"""What flows through the workflow, and what its nodes work with."""

import operator
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict, cast

from rag_core.answering.finding.one_document import Clause
from rag_core.answering.judging.verdict import Verdict
from rag_core.answering.planning.plan import Plan
from rag_core.answering.planning.versions_asked import RevisionBefore
from rag_core.answering.summaries.read_through import ReadThrough
from rag_core.answering.writing.agent import Agent
from rag_core.answering.writing.writer import Writer
from rag_core.drafting.drafts import Draft
from rag_core.legal.graph_lookup import Lookup
from rag_core.library.library import Library
from rag_core.messages import Language
from rag_core.models.answer_finder import AnswerFinder
from rag_core.models.reranker import Reranker
from rag_core.models.weights import Weights
from rag_core.retrieval.ranking import Ranker
from rag_core.retrieval.searching import Results
from rag_core.schemas import CheckTrace, ModelCall, Notice, SearchTrace, StepTrace, Turn
from rag_core.storage.catalog import LiveRevision
from rag_core.tables.sheet_answers import SheetAnswer


@dataclass(frozen=True)
class Tools:
    library: Library
    reranker: Reranker
    answer_finder: AnswerFinder
    writer: Writer | None
    weights: Weights

    @property
    def ranker(self) -> Ranker:
        return Ranker(self.reranker, self.weights, self.library.settings.rerank_depth)


class State(TypedDict, total=False):
    """A node returns only what it adds or changes."""

    question: str
    history: list[Turn]
    language: Language
    scope: list[LiveRevision]
    visible: set[int]
    """The revisions that the caller may know of, in scope or not."""
    revision_before: RevisionBefore
    """The revision that a document replaced, if the caller may see it."""
    is_selection: bool
    """The user chose the documents in scope one by one."""
    stop: threading.Event
    """Set when the caller no longer listens."""
    given: SheetAnswer
    """Computed from the caller's own query."""
    plan: Plan
    graph_error: str
    lookup: Lookup
    rephrased: str
    results: Results
    clause: Clause
    tables: Draft
    """The figure from each table that fits, or why there is none."""
    verdict: Verdict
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


Node = Callable[[State, Tools], State]


def then(state: State, tools: Tools, *parts: Node) -> State:
    """The parts of one step in turn, each seeing what those before it added."""
    update: dict[str, Any] = {}
    for part in parts:
        added: dict[str, Any] = dict(part(cast(State, {**state, **update}), tools))
        joined = {name: update[name] + added[name] for name in ("notices", "searches") if name in update.keys() & added}
        update |= added | joined
    return cast(State, update)


def revisions_in(state: State) -> list[int]:
    return [revision.id for revision in state["scope"]]


def kinds_in(state: State) -> set[str]:
    return {revision.kind for revision in state["scope"] if revision.kind}


class StoppedError(Exception):
    """Ends a step that nobody is waiting for, and with it the language model's reply."""


def check_wanted(state: State) -> None:
    if state["stop"].is_set():
        raise StoppedError
