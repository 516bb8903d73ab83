"""One question, asked again under two sets of settings. Neither is saved."""

from typing import Any

import streamlit as st

import rag_core
from pages.widgets import markup, services
from pages.widgets.answers import answer_html
from pages.widgets.clicks import part
from pages.widgets.words import t
from rag_core.schemas import Answer, Exchange, Scope
from rag_core.serving.services import ANSWERS_AT_ONCE


@st.fragment
@part
def show(exchange: Exchange, answer: Answer) -> None:
    now = services.current().library.settings
    with st.form("compare", border=False):
        question = st.text_input(t("Question", "질문"), exchange.question, key=f"compared-{exchange.exchange_id}")
        sides = [_choose(column, now, side) for column, side in zip(st.columns(2, gap="large"), "AB", strict=True)]
        if st.form_submit_button(t("Run both", "둘 다 실행"), type="primary"):
            with st.spinner(t("Asking…", "질문하는 중…")):
                st.session_state["compared"] = (
                    exchange.exchange_id,
                    [_ask(exchange, question, values) for values in sides],
                )
    of, answers = st.session_state.get("compared", (None, []))
    if of != exchange.exchange_id:
        return
    differs = answers[0].answer != answers[1].answer
    markup.show_notice(
        t("The answers differ.", "답변이 다릅니다.") if differs else t("The answers are the same.", "답변이 같습니다."),
        "warning" if differs else "success",
    )
    for column, own, other in zip(st.columns(2, gap="large"), answers, answers[::-1], strict=True):
        theirs = {passage.passage_id: rank for rank, passage in enumerate(other.passages, 1)}
        rows = [(rank, each.place, theirs.get(each.passage_id, "–")) for rank, each in enumerate(own.passages[:8], 1)]
        header = ["#", f"{t('Passage', '구절')} ({own.seconds:.2f} s)", t("On the other side", "반대쪽 순위")]
        column.html(markup.joined([answer_html(own, None), markup.table(header, rows)]))


def _choose(column: Any, now: "rag_core.Settings", side: str) -> dict[str, Any]:
    """The model's address is not among these, since only an administrator may change it."""
    ways = {
        "hybrid": t("Keywords and meaning", "키워드와 의미"),
        "keyword": t("Keywords alone", "키워드만"),
        "vector": t("Meaning alone", "의미만"),
    }
    with column.container(border=True):
        values = {
            "search": st.selectbox(
                f"{side}: {t('Search', '검색')}",
                list(ways),
                list(ways).index(now.search),
                ways.__getitem__,
                key=f"search-{side}",
            ),
            "rerank_depth": st.slider(
                t("Most passages reranked", "재순위화할 최대 구절 수"), 0, 50, now.rerank_depth, key=f"depth-{side}"
            ),
            "caution": st.slider(
                t("Caution: higher declines more", "신중함: 높을수록 자주 거절"),
                -20.0,
                20.0,
                float(now.caution),
                0.5,
                key=f"caution-{side}",
            ),
        }
        if now.llm:
            values["llm"] = (
                now.llm if st.toggle(t("Use the language model", "언어 모델 사용"), True, key=f"llm-{side}") else None
            )
            values["strict"] = st.toggle(
                t("Drop unsupported sentences", "근거 없는 문장 빼기"), now.strict, key=f"strict-{side}"
            )
            values["passages_per_search"] = st.slider(
                t("Passages in the prompt", "프롬프트에 넣을 구절 수"),
                1,
                20,
                now.passages_per_search,
                key=f"count-{side}",
            )
    return values


def _ask(exchange: Exchange, question: str, values: dict[str, Any]) -> Answer:
    saved = services.conversations()
    conversation, history = (
        saved.get(exchange.conversation_id),
        saved.history(exchange.conversation_id, exchange.exchange_id),
    )
    assistant = rag_core.Assistant(services.current().library.with_settings(**values))
    assistant.warm_up()
    with ANSWERS_AT_ONCE:
        return assistant.ask(question, history, **(conversation.scope if conversation else Scope()).within())
