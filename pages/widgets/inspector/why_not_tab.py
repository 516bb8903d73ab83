"""The tab that says at which stage a passage was lost on the way to an answer."""

from typing import get_args

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.chat.panel import keep_as_case
from pages.widgets.clicks import part
from pages.widgets.markup import tag
from pages.widgets.passage_html import passage_text
from pages.widgets.phrases import language, t, term
from rag_core.schemas import Answer, Exchange, Loss
from rag_core.schemas.work import Stage


@st.fragment
@part
def show(exchange: Exchange, answer: Answer) -> None:
    wanted = st.text_input(
        t("inspector_page.why_not_hint"),
        key="wanted",
    )
    if not wanted.strip():
        return
    loss = session.current().assistant.why_not(answer, wanted, language=language())
    for n, part_of_it in enumerate(loss.parts or [loss]):
        if loss.parts:
            markup.show_text(f"“{part_of_it.words}”", "fn-name")
        _show_loss(part_of_it, exchange, n)


def _show_loss(loss: Loss, exchange: Exchange, n: int) -> None:
    stages = (
        tag("li", term(stage, "stage"), **{"aria-current": "step" if stage == loss.stage else ""})
        for stage in get_args(Stage)
        if stage != "unknown"
    )
    st.html(tag("ol", *stages, css="fn-stages"))
    markup.show_notice(
        f"{term(loss.stage, 'stage')}: {loss.explanation}", "success" if loss.stage == "cited" else "warning"
    )
    if loss.passage:
        st.html(
            tag(
                "article",
                tag("div", f"{loss.passage.place_in(language())} ({loss.passage.passage_id})", css="fn-name"),
                passage_text(loss.passage.text, []),
                css="fn-passage",
            )
        )
        if st.button(t("every_page.right_source"), key=f"right-source-{n}"):
            keep_as_case(exchange, loss.passage)
