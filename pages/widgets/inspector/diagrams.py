"""The workflow and the reference graph, drawn by Graphviz in the browser."""

import textwrap
from itertools import pairwise

import streamlit as st

from pages.widgets.phrases import t, term
from rag_core.schemas import GraphEdge

_ACCENT, _FAINT = "#2f8f88", "#8a9296"
_FILLED = f'style="rounded,filled" fillcolor="#1f6f6b" color="{_ACCENT}" fontcolor=white'
_MOST_EDGES = 40


def _quoted(text: str) -> str:
    """Backslashes, quotes and ampersands all mean something to Graphviz."""
    lines = textwrap.wrap(text, 30, max_lines=3, placeholder="…") or [""]
    return (
        '"' + "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines) + '"'
    )


def _draw(lines: list[str], direction: str, description: str) -> None:
    look = f'fontname="sans-serif" fontsize=10 color="{_FAINT}" fontcolor="{_FAINT}"'
    head = (
        f"rankdir={direction} bgcolor=transparent nodesep=0.14 ranksep=0.22 node[shape=box style=rounded "
        f"height=0.26 {look}] edge[arrowsize=0.6 {look}]"
    )
    st.graphviz_chart("digraph{" + "\n".join([head, *lines]) + "}", alt=description)


def show_workflow(steps: list[str]) -> None:
    from rag_core.answering.workflow import edges

    path = ["question", *steps, "answer"]
    taken = list(pairwise(path))
    known = list(dict.fromkeys([*((edge.start, edge.end) for edge in edges()), *taken]))
    steps = list(dict.fromkeys([*path, *(step for edge in known for step in edge)]))
    lines = [f"{_quoted(step)} [label={_quoted(term(step))} {_FILLED * (step in path)}]" for step in steps]
    for start, end in known:
        look = f'color="{_ACCENT}" penwidth=2.2 weight=5' if (start, end) in taken else f'color="{_FAINT}55"'
        lines.append(f"{_quoted(start)} -> {_quoted(end)} [{look}]")
    _draw(lines, "TB", " → ".join(map(term, path)))


def show_neighbourhood(edges: list[GraphEdge]) -> None:
    shown = sorted(edges, key=lambda edge: edge.relation != "in")[:_MOST_EDGES]
    ids = {name: n for n, name in enumerate(dict.fromkeys(name for edge in shown for name in (edge.start, edge.end)))}
    provisions = {edge.start for edge in shown if edge.relation == "in"}
    lines = [f"{n} [label={_quoted(name)} {_FILLED * (name in provisions)}]" for name, n in ids.items()]
    lines += [f"{ids[edge.start]} -> {ids[edge.end]} [label={_quoted(term(edge.relation, 'edge'))}]" for edge in shown]
    _draw(lines, "LR", t("inspector_page.graph_description"))
    if len(edges) > len(shown):
        st.caption(t("inspector_page.links_drawn", count=len(shown), total=len(edges)))
