"""HTML for text that is not ours.

Streamlit's Markdown would strike out `3~5일, 10~20`, typeset `$15 and $40` and fetch images, so text from a document,
a file's name or a question never goes through it, nor into a widget's label. It is escaped here instead.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st
from markdown_it import MarkdownIt

from pages.widgets.phrases import t
from rag_core.text.marks import STRUCK

Tone = Literal["warning", "error", "success"]


class Html(str):
    """Markup that is already safe."""


def tag(name: str, *children: object, css: str = "", **attributes: str) -> Html:
    """Children and attribute values are escaped, unless they are `Html`."""
    pairs = {"class": css, **attributes}
    opening = "".join(f' {key}="{escape(value)}"' for key, value in pairs.items() if value)
    return Html(f"<{name}{opening}>" if name == "input" else f"<{name}{opening}>{joined(children)}</{name}>")


def joined(children: Iterable[object]) -> Html:
    return Html("".join(child if isinstance(child, Html) else escape(str(child)) for child in children))


def as_written(text: str) -> Html:
    """Renders a document's text, with a line through what the document has struck out."""
    return joined(tag("del", piece) if n % 2 else piece for n, piece in enumerate(STRUCK.split(text)))


def rendered(markdown: str) -> Html:
    """Renders an answer's Markdown. Tags, links and pictures stay text."""
    parser = MarkdownIt("zero").enable(["emphasis", "list", "table", "backticks", "fence", "escape", "entity"])
    return tag("div", Html(parser.render(markdown)), css="fn-rendered")


def table(header: Sequence[object], rows: Iterable[Sequence[object]], css: str = "") -> Html:
    head = tag("tr", *(tag("th", name) for name in header)) if header else ""
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body, css=f"fn-table {css}".strip()), css="fn-scroll", tabindex="0")


def web_link(address: str | None) -> Html:
    """Links to the page that a document was fetched from, if it was."""
    if not address:
        return Html()
    return tag("a", t("web.open"), " ↗", css="fn-action", href=address, target="_blank", rel="noopener noreferrer")


def notice(message: str, tone: Tone = "warning") -> Html:
    return tag("div", message, css=f"fn-notice fn-{tone}", role="alert" if tone == "error" else "note")


def show_notice(message: str, tone: Tone = "warning") -> None:
    st.html(notice(message, tone))


def show_figures(figures: dict[str, str], remarks: Sequence[str] = ()) -> None:
    cards = (
        tag("div", tag("div", name, css="fn-quiet"), tag("strong", value), tag("div", remark, css="fn-quiet"))
        for (name, value), remark in zip(figures.items(), remarks or [""] * len(figures), strict=True)
    )
    st.html(tag("div", *cards, css="fn-figures"))


def show_text(text: str, css: str = "fn-text") -> None:
    st.html(tag("div", text, css=css))
