"""Inspector: how an answer was made, from its stored trace; what it lost; and how the library does on test cases."""

import streamlit as st

from pages.widgets import session
from pages.widgets.inspector import evaluation_tab, side_by_side_tab, trace_tab, why_not_tab
from pages.widgets.phrases import t
from rag_core.schemas import Exchange


def choose_exchange() -> Exchange | None:
    saved, asked = session.conversations(), st.query_params.get("e", "")
    linked = saved.exchange(int(asked)) if asked.isdecimal() and len(asked) < 16 else None
    current = saved.get(linked.conversation_id if linked else st.session_state.get("conversation") or "")
    titles = {
        conversation.conversation_id: conversation.title
        for conversation in [*([current] if current else []), *saved.find(limit=200)]
    }
    if not titles:
        return None
    left, right = st.columns([2, 3])
    name = left.selectbox(
        t("inspector_page.conversation"), list(titles), format_func=lambda name: titles.get(name, name)
    )
    questions = {
        exchange: f"{n}. {question[:150]}" for n, (exchange, question) in enumerate(saved.questions(name).items(), 1)
    }
    if not questions:
        return None
    index = (
        list(questions).index(linked.exchange_id) if linked and linked.exchange_id in questions else len(questions) - 1
    )
    chosen = right.selectbox(
        t("inspector_page.question"), list(questions), index, lambda exchange: questions.get(exchange, "")
    )
    if asked != str(chosen):
        st.query_params["e"] = str(chosen)
        st.rerun()
    return saved.exchange(chosen)


def main() -> None:
    st.title(t("every_page.inspector"), anchor=False)
    exchange = choose_exchange()
    names = [
        t("inspector_page.trace_tab"),
        t("inspector_page.why_not_tab"),
        t("inspector_page.side_by_side"),
        t("inspector_page.evaluation"),
    ]
    made, lost, compared, evaluated = st.tabs(names)
    for tab, show in ((made, trace_tab.show), (lost, why_not_tab.show), (compared, side_by_side_tab.show)):
        with tab:
            if exchange and exchange.answer:
                show(exchange, exchange.answer)
            else:
                st.info(t("inspector_page.ask_first"))
    with evaluated:
        evaluation_tab.show()


main()
