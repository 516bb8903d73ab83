"""The one workflow, as a LangGraph. docs/how-it-works.md has its diagram."""

import time
from collections.abc import Callable
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from rag_core.answering import nodes
from rag_core.answering.state import State, Tools
from rag_core.schemas import Event, StepTrace

Node = Callable[[State, Tools], State]
_NODES: list[Node] = [
    nodes.classify,
    nodes.reply,
    nodes.read_through,
    nodes.make_standalone,
    nodes.search,
    nodes.rephrase,
    nodes.write,
]
_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9


def build(tools: Tools) -> CompiledStateGraph[State]:
    graph = StateGraph(State)
    for node in _NODES:
        graph.add_node(node.__name__, _step(node, tools))
    graph.add_edge(START, "classify")
    graph.add_conditional_edges("classify", _after_classify, ["reply", "read_through", "make_standalone"])
    graph.add_conditional_edges("read_through", _after_reading, ["make_standalone", END])
    graph.add_edge("make_standalone", "search")
    graph.add_conditional_edges("search", _after_search, ["reply", "rephrase", "write"])
    graph.add_conditional_edges("rephrase", _after_rephrase, ["search", "write"])
    graph.add_edge("reply", END)
    graph.add_edge("write", END)
    return graph.compile()


def _after_classify(state: State) -> str:
    """Taking a question for small talk loses its answer, so doubtful small talk is searched for first."""
    route = state["classification"].route
    is_sure = route.confidence >= _SURELY_SMALL_TALK and len(state["question"].split()) <= _LONGEST_SMALL_TALK
    if route.type == "chitchat" and is_sure:
        return "reply"
    return "read_through" if route.type == "summary" else "make_standalone"


def _after_reading(state: State) -> str:
    return END if "draft" in state else "make_standalone"


def _after_search(state: State) -> str:
    if state["classification"].route.type == "chitchat":
        return "write" if state["evidence"].is_enough else "reply"
    is_worth_retrying = state["results"].hits and not state["evidence"].is_strong and "rephrased" not in state
    return "rephrase" if is_worth_retrying else "write"


def _after_rephrase(state: State) -> str:
    return "search" if state["rephrased"] else "write"


def _step(node: Node, tools: Tools) -> Any:
    def run(state: State) -> State:
        get_stream_writer()(Event(type="step", step=node.__name__))
        start = time.perf_counter()
        update = node(state, tools)
        return update | {"steps": [StepTrace(name=node.__name__, seconds=time.perf_counter() - start)]}

    return run
