"""A conversation's questions and answers, and the answer that is being made."""

import streamlit as st

from pages.widgets import markup, services, status
from pages.widgets.answers import answer_html
from pages.widgets.clicks import button, part
from pages.widgets.markup import Html, joined, tag
from pages.widgets.words import t
from rag_core.answering.printing import with_sources
from rag_core.schemas import Answer, Exchange
from rag_core.serving import replies
from rag_core.serving.replies import Reply

_STEPS = {
    "read_files": ("Reading the files", "파일 읽기"),
    "load_models": ("Loading the models", "모델 불러오기"),
    "classify": ("Reading the question", "질문 파악"),
    "search": ("Searching", "검색"),
    "judge": ("Weighing what was found", "찾은 내용 판단"),
    "compute": ("Going through the rows", "행 계산"),
    "survey": ("Going through each document", "문서별 확인"),
    "summarise": ("Summarising", "요약"),
    "quote": ("Choosing the quotes", "인용문 고르기"),
    "write": ("Writing, not checked yet", "작성 중(아직 검증 전)"),
    "guard": ("Checking each sentence", "문장별 검증"),
}


def show(conversation_id: str, last: int) -> list[Exchange]:
    """Gives those that it showed."""
    unsaved = replies.of(conversation_id)
    at_work = {exchange for exchange, reply in unsaved.items() if not reply.is_done.is_set()}
    exchanges = services.conversations().exchanges(conversation_id, last)
    approved = {case.id for case in services.cases().all()}
    for exchange in exchanges:
        reply = unsaved.get(exchange.exchange_id)
        question = tag("div", exchange.question, css="fn-question fn-text")
        with st.container(key=f"exchange-{exchange.exchange_id}", gap=None):
            if reply and exchange.exchange_id in at_work and not exchange.answer:
                st.html(question)
                _show_progress(exchange, reply)
            else:
                st.html(joined([question, _outcome(exchange, reply, str(exchange.exchange_id) in approved)]))
                st.empty()  # takes the place of the progress, which would otherwise linger, faded
    return exchanges


def _outcome(exchange: Exchange, reply: Reply | None, is_approved: bool) -> Html:
    if exchange.answer:
        return joined(
            [
                answer_html(exchange.answer, exchange.exchange_id),
                _actions(exchange.exchange_id, exchange.answer, is_approved),
            ]
        )
    if reply and reply.unsaved:
        return joined(
            [
                answer_html(reply.unsaved, None),
                markup.notice(
                    t(
                        "This answer could not be saved. The disk may be full.",
                        "답변을 저장하지 못했습니다. 디스크가 가득 찼을 수 있습니다.",
                    )
                ),
            ]
        )
    is_fault = exchange.reply not in ("", replies.STOPPED)
    why = exchange.reply if is_fault else t("Stopped before it was answered.", "답변하기 전에 중단되었습니다.")
    return joined(
        [
            markup.notice(why, "error" if is_fault else "warning"),
            button("again", exchange.exchange_id, t("Ask again", "다시 묻기")),
        ]
    )


def _actions(on: int, answer: Answer, is_approved: bool) -> Html:
    keeps = t("Keep it as a test case", "테스트 케이스로 저장")
    return tag(
        "div",
        button("copy", on, t("Copy", "복사"), detail=with_sources(answer, with_quotes=True)),
        button(
            "approve",
            on,
            tag("span", css="fn-thumb"),
            t("Right", "맞아요"),
            title=keeps,
            **{"aria-pressed": str(is_approved).lower()},
        )
        if answer.passages
        else "",
        button("cite", on, t("Passages", "구절")) if answer.passages else "",
        button("inspect", on, t("Inspect", "분석")),
        css="fn-row",
    )


@st.fragment(run_every=0.3)
@part
def _show_progress(exchange: Exchange, reply: Reply) -> None:
    if reply.is_done.is_set() or reply.is_stopped.is_set():
        st.rerun()
    steps = [t(*_STEPS[step]) for step in reply.steps if step in _STEPS]
    st.html(
        joined(
            [
                tag("ol", *(tag("li", step) for step in steps), css="fn-steps", role="status"),
                tag("div", reply.text, css="fn-text fn-unchecked"),
            ]
        )
    )
    if (progress := services.current().progress) and progress.stage == "downloading":
        status.show_progress(progress)
    if st.button(t("Stop", "중지"), icon=":material/stop_circle:", type="tertiary", key=f"stop-{exchange.exchange_id}"):
        replies.stop(services.current(), services.visitor().name, exchange.conversation_id, exchange.exchange_id)
        st.rerun()
