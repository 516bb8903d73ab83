"""The one workflow, as a LangGraph. docs/how-it-works.md has its diagram."""

import re
import time
from collections.abc import Callable
from typing import Any

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from rag_core.answering import across
from rag_core.answering.asking_for import is_practical
from rag_core.answering.legal.intent import wants_citing
from rag_core.answering.nodes import counting, quoting, references, searching, summarising, understanding, writing
from rag_core.answering.nodes.falling_back import usable_writer
from rag_core.answering.state import State, Tools, check_wanted, kinds_in
from rag_core.references.mentions import find_mentions
from rag_core.retrieval.second_step import may_take_two_steps
from rag_core.schemas import Event, StepTrace

Node = Callable[[State, Tools], State]
Edge = Callable[[State, Tools], str]

_SURELY_SMALL_TALK = 0.9
_LONGEST_SMALL_TALK = 9
_MOST_PAGES_ON_ONE_SUBJECT = 20
_WORTH_ASKING = -3.0
"""Evidence this near to enough goes to the model, which may search for what is missing."""


def build(tools: Tools) -> CompiledStateGraph[State]:
    answerers = ("write", "follow_names", "quote", "quote_provisions", "list_cases")
    edges: dict[Node, tuple[Edge, tuple[str, ...]] | str] = {
        understanding.classify: (_after_classify, ("reply", "read_through", "go_through", "make_standalone")),
        understanding.reply: END,
        summarising.read_through: (_after_reading, ("summarise", "make_standalone", END)),
        summarising.summarise: END,
        quoting.go_through: END,
        understanding.make_standalone: (_after_standalone, ("parse_references", "search")),
        references.parse_references: (_after_parsing, ("look_up_graph", "search")),
        references.look_up_graph: "search",
        searching.search: (_after_search, ("compute", "rephrase", "reply", *answerers)),
        counting.compute: (_after_search, ("rephrase", "reply", *answerers[:3], END)),
        searching.rephrase: (_after_rephrase, ("search", *answerers[:3])),
        searching.follow_names: "quote",
        writing.write: (_after_write, ("guard", "search", *answerers[:4], END)),
        writing.guard: (_after_guard, (*answerers[1:4], END)),
        quoting.quote: END,
        references.quote_provisions: END,
        references.list_cases: END,
    }
    graph = StateGraph(State)
    graph.add_edge(START, "classify")
    for node, edge in edges.items():
        graph.add_node(node.__name__, _step(node, tools))
        if isinstance(edge, str):
            graph.add_edge(node.__name__, edge)
        else:
            graph.add_conditional_edges(node.__name__, _branch(edge[0], tools), list(edge[1]))
    return graph.compile()


def _after_classify(state: State, tools: Tools) -> str:
    """Taking a question for small talk loses its answer, so doubtful small talk is searched for first."""
    route = state["classification"].route
    if kinds_in(state) and _may_name_a_provision(state["question"], route.type):
        return "make_standalone"
    if counting.may_compute(state, state["question"]) and not re.search("(?i)summar|overview|요약", state["question"]):
        return (
            "go_through" if across.request_in(state["question"], state["scope"], tools.library) else "make_standalone"
        )
    is_sure = route.confidence >= _SURELY_SMALL_TALK and len(state["question"].split()) <= _LONGEST_SMALL_TALK
    if route.type == "chitchat" and is_sure:
        return "reply"
    if route.type == "summary":
        return "read_through"
    return "go_through" if across.request_in(state["question"], state["scope"], tools.library) else "make_standalone"


def _may_name_a_provision(question: str, route: str) -> bool:
    """ "Summarise section 4" asks for the provision, and "bns 304" is no small talk."""
    return bool(find_mentions(question)) or (route == "chitchat" and any(map(str.isdigit, question)))


def _after_standalone(state: State, tools: Tools) -> str:
    return "parse_references" if kinds_in(state) else "search"


def _after_parsing(state: State, tools: Tools) -> str:
    return "look_up_graph" if "asked" in state and state["asked"].references else "search"


def _after_reading(state: State, tools: Tools) -> str:
    return END if "draft" in state else "summarise" if "readings" in state else "make_standalone"


def _after_search(state: State, tools: Tools) -> str:
    if "agent" in state:
        return "write"
    if "draft" in state:
        return END
    if "lookup" in state:
        return _answerer(state, tools)
    if "is_uncomputed" not in state and counting.may_compute(state, state["standalone"].text):
        return "compute"
    if state["classification"].route.type == "chitchat":
        return _answerer(state, tools) if state["evidence"].is_enough else "reply"
    is_worth_retrying = state["results"].hits and not state["evidence"].is_beyond_doubt and "rephrased" not in state
    return "rephrase" if is_worth_retrying else _answerer(state, tools)


def _after_rephrase(state: State, tools: Tools) -> str:
    return "search" if state["rephrased"] else _answerer(state, tools)


def _answerer(state: State, tools: Tools) -> str:
    """Reading on is quoted even with a model, which would repeat itself."""
    if references.is_settled_by_graph(state):
        if wants_citing(state["asked"].rest):
            return "list_cases"
        return "write" if usable_writer(state, tools) and state["lookup"].found else "quote_provisions"
    if usable_writer(state, tools) and state["evidence"].strength >= _WORTH_ASKING and not state["standalone"].reads_on:
        return "write"
    takes_two = not is_practical(state["question"]) and may_take_two_steps(state["results"])
    return "follow_names" if takes_two and _has_one_subject_a_file(state) else "quote"


def _has_one_subject_a_file(state: State) -> bool:
    """Following a name leads to the document about it, which among reports or judgments there is not."""
    best = next(each for each in state["scope"] if each.id == state["results"].hits[0].passage.revision)
    is_report = (
        best.pages and best.pages > 2 and any((each.pages or 0) > _MOST_PAGES_ON_ONE_SUBJECT for each in state["scope"])
    )
    return not is_report and kinds_in(state) != {"act", "case"}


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
        check_wanted(state)
        get_stream_writer()(Event(type="step", step=node.__name__))
        start = time.perf_counter()
        update = node(state, tools)
        return update | {"steps": [StepTrace(name=node.__name__, seconds=time.perf_counter() - start)]}

    return run
