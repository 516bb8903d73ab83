"""The one workflow, as a LangGraph. docs/how-it-works.md has its diagram."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from rag_core.answering.checking import guard
from rag_core.answering.classifying import classify, is_surely_small_talk
from rag_core.answering.quoting import quote, reply, search
from rag_core.answering.state import Classified, Opening, State, Update
from rag_core.answering.writing import use_tools, write
from rag_core.schemas import Event, StepTrace


@cache
def workflow() -> CompiledStateGraph[State, None, Opening, State]:
    graph = StateGraph(State, input_schema=Opening)
    graph.add_node("classify", _timed(classify), input_schema=Opening)
    for early_step in (reply, search):
        graph.add_node(early_step.__name__, _timed(early_step), input_schema=Classified)
    for step in (quote, write, use_tools, guard):
        graph.add_node(step.__name__, _timed(step), input_schema=State)
    graph.add_edge(START, "classify")
    graph.add_conditional_edges("classify", _after_classify, ["reply", "search"])
    graph.add_conditional_edges("search", _after_search, ["write", "quote"])
    graph.add_conditional_edges("write", _after_write, ["use_tools", "guard", "quote"])
    graph.add_edge("use_tools", "write")
    graph.add_conditional_edges("guard", _after_guard, ["quote", END])
    graph.add_edge("reply", END)
    graph.add_edge("quote", END)
    return graph.compile()


def _after_classify(state: Classified) -> str:
    is_small_talk = state.feature is None and is_surely_small_talk(state.request.question)
    return "reply" if is_small_talk and not state.is_driven_by_model() else "search"


def _after_search(state: State) -> str:
    if not state.corpus.documents:
        return "quote"
    if state.is_driven_by_model():
        return "write"
    return "write" if state.usable_writer and state.request.suits_a_model_without_tools(state.evidence) else "quote"


def _after_write(state: State) -> str:
    if state.corpus.log.has_lost_model or state.dialogue is None:
        return "quote"
    return "guard" if state.dialogue.answer else "use_tools"


def _after_guard(state: State) -> str:
    return END if state.draft else "quote"


def _timed(step: Callable[[Any], Update]) -> Any:
    def run(state: Any) -> Update:
        state.corpus.log.check_wanted()
        get_stream_writer()(Event(type="step", step=step.__name__))
        start = time.perf_counter()
        update = step(state)
        state.corpus.log.steps.append(StepTrace(name=step.__name__, seconds=time.perf_counter() - start))
        return update

    return run


class Edge(NamedTuple):
    start: str
    end: str
    is_conditional: bool


def edges() -> list[Edge]:
    names = {START: "question", END: "answer"}
    return [
        Edge(names.get(edge.source, edge.source), names.get(edge.target, edge.target), edge.conditional)
        for edge in workflow().get_graph().edges
    ]


def mermaid() -> str:
    lines = (f"  {edge.start} {'-.->' if edge.is_conditional else '-->'} {edge.end}" for edge in edges())
    return "\n".join(["flowchart TD", "  question([question])", "  answer([answer])", *lines])
