"""The one workflow, as a LangGraph. docs/how-it-works.md has its diagram."""

import time
from collections.abc import Callable
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from rag_core.answering import across
from rag_core.answering.asking_for import is_practical
from rag_core.answering.nodes import quoting, searching, summarising, understanding, writing
from rag_core.answering.nodes.falling_back import usable_writer
from rag_core.answering.state import State, Tools
from rag_core.retrieval.second_step import may_take_two_steps
from rag_core.schemas import Event, StepTrace

Node = Callable[[State, Tools], State]
Edge = Callable[[State, Tools], str]

_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9
_WORTH_ASKING = -3.0
"""Evidence this near to enough goes to the model, which may search for what is missing."""


def build(tools: Tools) -> CompiledStateGraph[State]:
    edges: dict[Node, Edge | str] = {
        understanding.classify: _after_classify,
        understanding.reply: END,
        summarising.read_through: _after_reading,
        summarising.summarise: END,
        quoting.go_through: END,
        understanding.make_standalone: "search",
        searching.search: _after_search,
        searching.rephrase: _after_rephrase,
        searching.follow_names: "quote",
        writing.write: _after_write,
        writing.guard: _after_guard,
        quoting.quote: END,
    }
    graph = StateGraph(State)
    graph.add_edge(START, "classify")
    for node, edge in edges.items():
        graph.add_node(node.__name__, _step(node, tools))
        if isinstance(edge, str):
            graph.add_edge(node.__name__, edge)
        else:
            graph.add_conditional_edges(node.__name__, _branch(edge, tools))
    return graph.compile()


def _after_classify(state: State, tools: Tools) -> str:
    """Taking a question for small talk loses its answer, so doubtful small talk is searched for first."""
    route = state["classification"].route
    is_sure = route.confidence >= _SURELY_SMALL_TALK and len(state["question"].split()) <= _LONGEST_SMALL_TALK
    if route.type == "chitchat" and is_sure:
        return "reply"
    if route.type == "summary":
        return "read_through"
    return "go_through" if across.request_in(state["question"], state["scope"], tools.library) else "make_standalone"


def _after_reading(state: State, tools: Tools) -> str:
    return END if "draft" in state else "summarise" if "readings" in state else "make_standalone"


def _after_search(state: State, tools: Tools) -> str:
    if "agent" in state:
        return "write"
    if state["classification"].route.type == "chitchat":
        return _answerer(state, tools) if state["evidence"].is_enough else "reply"
    is_worth_retrying = state["results"].hits and not state["evidence"].is_beyond_doubt and "rephrased" not in state
    return "rephrase" if is_worth_retrying else _answerer(state, tools)


def _after_rephrase(state: State, tools: Tools) -> str:
    return "search" if state["rephrased"] else _answerer(state, tools)


def _answerer(state: State, tools: Tools) -> str:
    """Reading on is quoted even with a model, which would repeat itself."""
    if usable_writer(state, tools) and state["evidence"].strength >= _WORTH_ASKING and not state["standalone"].reads_on:
        return "write"
    takes_two = not is_practical(state["question"]) and may_take_two_steps(state["results"])
    return "follow_names" if takes_two else "quote"


def _after_write(state: State, tools: Tools) -> str:
    if "draft" in state or state.get("model_failed"):
        return _after_guard(state, tools)
    agent = state["agent"]
    return "guard" if agent.answer else "search" if agent.wants else "write"


def _after_guard(state: State, tools: Tools) -> str:
    return END if "draft" in state else _answerer(state, tools)


def _branch(edge: Edge, tools: Tools) -> Callable[[State], str]:
    return lambda state: edge(state, tools)


def _step(node: Node, tools: Tools) -> Any:
    def run(state: State) -> State:
        get_stream_writer()(Event(type="step", step=node.__name__))
        start = time.perf_counter()
        update = node(state, tools)
        return update | {"steps": [StepTrace(name=node.__name__, seconds=time.perf_counter() - start)]}

    return run
