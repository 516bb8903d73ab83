"""The one workflow, as a LangGraph. docs/how-it-works.md has its diagram."""

import time
from collections.abc import Callable
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from rag_core.answering.finding.retrieve import search
from rag_core.answering.judging.judge import judge
from rag_core.answering.planning.planner import classify
from rag_core.answering.quoting.quote import compute, quote
from rag_core.answering.quoting.survey import survey
from rag_core.answering.replying import decline, reply
from rag_core.answering.state import Node, State, Tools, check_wanted
from rag_core.answering.summaries.summarise import summarise
from rag_core.answering.writing.guard import guard
from rag_core.answering.writing.write import write
from rag_core.schemas import Event, StepTrace

Edge = Callable[[State], str]


def build(tools: Tools) -> CompiledStateGraph[State]:
    edges: dict[Node, tuple[Edge, tuple[str, ...]] | str] = {
        classify: (lambda state: state["plan"].first_step, ("reply", "summarise", "survey", "search")),
        summarise: (lambda state: END if "draft" in state else "search", ("search", END)),
        survey: (lambda state: END if "draft" in state else "search", ("search", END)),
        search: "judge",
        judge: (lambda state: state["verdict"].answerer, ("compute", "quote", "write", "decline", "reply")),
        write: (_after_write, ("search", "write", "guard", "quote", "decline")),
        guard: (lambda state: END if "draft" in state else state["verdict"].without_model, ("quote", "decline", END)),
    }
    edges |= dict.fromkeys([reply, compute, quote, decline], END)
    graph = StateGraph(State)
    graph.add_edge(START, "classify")
    for node, edge in edges.items():
        graph.add_node(node.__name__, _step(node, tools))
        if isinstance(edge, str):
            graph.add_edge(node.__name__, edge)
        else:
            graph.add_conditional_edges(node.__name__, edge[0], list(edge[1]))
    return graph.compile()


def _after_write(state: State) -> str:
    if state.get("model_failed"):
        return state["verdict"].without_model
    agent = state["agent"]
    return "decline" if agent.declines else "guard" if agent.answer else "search" if agent.wants else "write"


def _step(node: Node, tools: Tools) -> Any:
    name = node.__name__

    def run(state: State) -> State:
        check_wanted(state)
        get_stream_writer()(Event(type="step", step=name))
        start = time.perf_counter()
        update = node(state, tools)
        return update | {"steps": [StepTrace(name=name, seconds=time.perf_counter() - start)]}

    return run
