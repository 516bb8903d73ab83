"""Inspector: how an answer was made, from its stored trace; what it lost; and how the library does on test cases."""

import streamlit as st

from pages.widgets import comparing, evaluating, losing, services, tracing
from pages.widgets.words import t
from rag_core.schemas import Exchange


def choose_exchange() -> Exchange | None:
    saved, asked = services.conversations(), st.query_params.get("e", "")
    linked = saved.exchange(int(asked)) if asked.isdecimal() and len(asked) < 16 else None
    current = saved.get(linked.conversation_id if linked else st.session_state.get("conversation") or "")
    titles = {each.conversation_id: each.title for each in [*([current] if current else []), *saved.find(limit=200)]}
    if not titles:
        return None
    left, right = st.columns([2, 3])
    name = left.selectbox(t("Conversation", "대화"), list(titles), format_func=lambda name: titles.get(name, name))
    questions = {
        exchange: f"{n}. {question[:150]}" for n, (exchange, question) in enumerate(saved.questions(name).items(), 1)
    }
    if not questions:
        return None
    index = (
        list(questions).index(linked.exchange_id) if linked and linked.exchange_id in questions else len(questions) - 1
    )
    chosen = right.selectbox(
        t("Question", "질문"), list(questions), index, lambda exchange: questions.get(exchange, "")
    )
    if asked != str(chosen):
        st.query_params["e"] = str(chosen)
        st.rerun()
    return saved.exchange(chosen)


def main() -> None:
    st.title(t("Inspector", "분석"), anchor=False)
    exchange = choose_exchange()
    names = [
        t("How it was made", "답변 과정"),
        t("Why not this passage?", "이 구절은 왜 빠졌나요?"),
        t("Side by side", "설정 비교"),
        t("Evaluation", "평가"),
    ]
    made, lost, compared, evaluated = st.tabs(names)
    for tab, show in ((made, tracing.show), (lost, losing.show), (compared, comparing.show)):
        with tab:
            if exchange and exchange.answer:
                show(exchange, exchange.answer)
            else:
                st.info(
                    t(
                        "Ask a question in the chat, then come here to see how its answer was made.",
                        "대화에서 질문한 뒤 이곳에서 답변 과정을 확인하세요.",
                    )
                )
    with evaluated:
        evaluating.show()


main()
