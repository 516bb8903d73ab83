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
    """Wraps and quotes a label. Backslashes, quotes and ampersands are escaped, since Graphviz interprets them."""
    lines = textwrap.wrap(text, 30, max_lines=3, placeholder="…") or [""]
    escaped = [line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines]
    return '"' + "\\n".join(escaped) + '"'


def _draw(lines: list[str], direction: str, description: str) -> None:
    style = f'fontname="sans-serif" fontsize=10 color="{_FAINT}" fontcolor="{_FAINT}"'
    head = (
        f"rankdir={direction} bgcolor=transparent nodesep=0.14 ranksep=0.22 node[shape=box style=rounded "
        f"height=0.26 {style}] edge[arrowsize=0.6 {style}]"
    )
    st.graphviz_chart("digraph{" + "\n".join([head, *lines]) + "}", alt=description)


def show_workflow(steps: list[str]) -> None:
    from rag_core.answering.workflow import edges

    path = ["question", *steps, "answer"]
    taken = list(pairwise(path))
    all_edges = list(dict.fromkeys([*((edge.start, edge.end) for edge in edges()), *taken]))
    nodes = list(dict.fromkeys([*path, *(step for edge in all_edges for step in edge)]))
    lines = [f"{_quoted(step)} [label={_quoted(term(step))} {_FILLED if step in path else ''}]" for step in nodes]
    for start, end in all_edges:
        style = f'color="{_ACCENT}" penwidth=2.2 weight=5' if (start, end) in taken else f'color="{_FAINT}55"'
        lines.append(f"{_quoted(start)} -> {_quoted(end)} [{style}]")
    _draw(lines, "TB", " → ".join(map(term, path)))


def show_neighbourhood(edges: list[GraphEdge]) -> None:
    shown = sorted(edges, key=lambda edge: edge.relation != "in")[:_MOST_EDGES]
    names = dict.fromkeys(name for edge in shown for name in (edge.start, edge.end))
    ids = {name: n for n, name in enumerate(names)}
    provisions = {edge.start for edge in shown if edge.relation == "in"}
    lines = [f"{n} [label={_quoted(name)} {_FILLED if name in provisions else ''}]" for name, n in ids.items()]
    lines += [f"{ids[edge.start]} -> {ids[edge.end]} [label={_quoted(term(edge.relation, 'edge'))}]" for edge in shown]
    _draw(lines, "LR", t("inspector_page.graph_description"))
    if len(edges) > len(shown):
        st.caption(t("inspector_page.links_drawn", count=len(shown), total=len(edges)))
