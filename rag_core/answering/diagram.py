"""The workflow's steps and edges, as the compiled graph has them."""

from functools import cache
from typing import NamedTuple, cast

from rag_core.answering import workflow
from rag_core.answering.state import Tools


class Edge(NamedTuple):
    start: str
    end: str
    is_conditional: bool


@cache
def edges() -> list[Edge]:
    drawn = workflow.build(cast(Tools, None)).get_graph()  # no step is run, so none needs its tools
    names = {"__start__": "question", "__end__": "answer"}
    return [Edge(names.get(e.source, e.source), names.get(e.target, e.target), e.conditional) for e in drawn.edges]


def mermaid() -> str:
    lines = (f"  {edge.start} {'-.->' if edge.is_conditional else '-->'} {edge.end}" for edge in edges())
    return "\n".join(["flowchart TD", "  question([question])", "  answer([answer])", *lines])
