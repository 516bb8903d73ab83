"""Inspector: how an answer was made, from its stored trace; what it lost; and how the library does on test cases."""

import streamlit as st

from pages.widgets import session
from pages.widgets.inspector import evaluation_tab, side_by_side_tab, trace_tab, why_not_tab
from pages.widgets.phrases import t
from rag_core.schemas import Exchange


def choose_exchange() -> Exchange | None:
    saved = session.conversations()
    linked_id = st.query_params.get("e", "")
    linked = saved.exchange(int(linked_id)) if linked_id.isdecimal() and len(linked_id) < 16 else None
    current = saved.get(linked.conversation_id if linked else st.session_state.get("conversation") or "")
    conversations = saved.find(limit=200)
    if current:
        conversations = [current, *conversations]
    titles = {conversation.conversation_id: conversation.title for conversation in conversations}
    if not titles:
        return None
    left, right = st.columns([2, 3])
    conversation_id = left.selectbox(
        t("inspector_page.conversation"),
        list(titles),
        format_func=lambda conversation_id: titles.get(conversation_id, conversation_id),
    )
    questions = {
        exchange_id: f"{n}. {question[:150]}"
        for n, (exchange_id, question) in enumerate(saved.questions(conversation_id).items(), 1)
    }
    if not questions:
        return None
    if linked and linked.exchange_id in questions:
        index = list(questions).index(linked.exchange_id)
    else:
        index = len(questions) - 1
    chosen = right.selectbox(
        t("inspector_page.question"), list(questions), index, lambda exchange_id: questions.get(exchange_id, "")
    )
    if linked_id != str(chosen):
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
    trace, why_not, side_by_side, evaluation = st.tabs(names)
    for tab, show in ((trace, trace_tab.show), (why_not, why_not_tab.show), (side_by_side, side_by_side_tab.show)):
        with tab:
            if exchange and exchange.answer:
                show(exchange, exchange.answer)
            else:
                st.info(t("inspector_page.ask_first"))
    with evaluation:
        evaluation_tab.show()


main()
