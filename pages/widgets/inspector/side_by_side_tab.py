"""One question, asked again under two sets of settings. Neither is saved."""

from typing import Any

import streamlit as st

import rag_core
from pages.widgets import markup, session
from pages.widgets.answer_html import answer_html
from pages.widgets.clicks import part
from pages.widgets.phrases import language, t
from rag_core.schemas import Answer, Exchange, Scope
from rag_core.server.services import ANSWERS_AT_ONCE


@st.fragment
@part
def show(exchange: Exchange, answer: Answer) -> None:
    settings = session.current().library.settings
    with st.form("compare", border=False):
        question = st.text_input(
            t("inspector_page.question"), exchange.question, key=f"compared-{exchange.exchange_id}"
        )
        sides = [_choose(column, settings, side) for column, side in zip(st.columns(2, gap="large"), "AB", strict=True)]
        if st.form_submit_button(t("inspector_page.run_both"), type="primary"):
            with st.spinner(t("every_page.asking")):
                st.session_state["compared"] = (
                    exchange.exchange_id,
                    [_ask(exchange, question, values) for values in sides],
                )
    compared_id, answers = st.session_state.get("compared", (None, []))
    if compared_id != exchange.exchange_id:
        return
    differs = answers[0].answer != answers[1].answer
    markup.show_notice(
        t("inspector_page.the_answers_differ") if differs else t("inspector_page.answers_are_the_same"),
        "warning" if differs else "success",
    )
    for column, this_side, other_side in zip(st.columns(2, gap="large"), answers, answers[::-1], strict=True):
        other_ranks = {passage.passage_id: rank for rank, passage in enumerate(other_side.passages, 1)}
        rows = [
            (rank, passage.place_in(language()), other_ranks.get(passage.passage_id, "–"))
            for rank, passage in enumerate(this_side.passages[:8], 1)
        ]
        header = [
            "#",
            f"{t('inspector_page.passage')} ({t('inspector_page.seconds', seconds=this_side.seconds)})",
            t("inspector_page.rank_on_other_side"),
        ]
        column.html(markup.joined([answer_html(this_side, None), markup.table(header, rows)]))


def _choose(column: Any, settings: "rag_core.Settings", side: str) -> dict[str, Any]:
    """Shows one side's controls, and returns the settings chosen.

    The model's address is not among them, since only an administrator may change it.
    """
    ways = {
        "hybrid": t("inspector_page.keywords_and_meaning"),
        "keyword": t("inspector_page.keywords_alone"),
        "vector": t("inspector_page.meaning_alone"),
    }
    with column.container(border=True):
        values = {
            "search": st.selectbox(
                f"{side}: {t('inspector_page.search')}",
                list(ways),
                list(ways).index(settings.search),
                ways.__getitem__,
                key=f"search-{side}",
            ),
            "rerank_depth": st.slider(
                t("inspector_page.most_passages_reranked"), 0, 50, settings.rerank_depth, key=f"depth-{side}"
            ),
            "caution": st.slider(
                t("inspector_page.caution"),
                -20.0,
                20.0,
                float(settings.caution),
                0.5,
                key=f"caution-{side}",
            ),
        }
        if settings.llm:
            uses_llm = st.toggle(t("inspector_page.use_language_model"), True, key=f"llm-{side}")
            values["llm"] = settings.llm if uses_llm else None
            values["strict"] = st.toggle(
                t("inspector_page.drop_unsupported_sentences"), settings.strict, key=f"strict-{side}"
            )
            values["passages_per_search"] = st.slider(
                t("inspector_page.passages_in_prompt"),
                1,
                20,
                settings.passages_per_search,
                key=f"count-{side}",
            )
    return values


def _ask(exchange: Exchange, question: str, values: dict[str, Any]) -> Answer:
    saved = session.conversations()
    conversation = saved.get(exchange.conversation_id)
    history = saved.history(exchange.conversation_id, exchange.exchange_id)
    assistant = rag_core.Assistant(session.current().library.with_settings(**values))
    assistant.warm_up()
    with ANSWERS_AT_ONCE:
        return assistant.ask(question, history, **(conversation.scope if conversation else Scope()).within())
