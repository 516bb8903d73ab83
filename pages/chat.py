"""Chat: the conversation on the left, and the evidence on the right."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import history, markup, panel, privacy, sample, services, thread
from pages.widgets.answers import answer_html
from pages.widgets.clicks import button
from pages.widgets.words import t
from rag_core.schemas import Conversation, Scope
from rag_core.serving import replies
from rag_core.serving.services import ANSWERS_AT_ONCE


def welcome() -> None:
    st.title(
        t("Ask your documents, and see where the answer came from", "문서에 묻고, 답의 근거를 확인하세요"), anchor=False
    )
    st.write(
        t(
            "Footnote answers in English or Korean from your PDFs, Office and Hangul files, sheets and scans. "
            "Every sentence cites its passage, and when the documents don't say, neither does Footnote.",
            "Footnote는 PDF, 오피스·한글 파일, 표, 스캔 문서를 읽고 한국어나 영어로 답합니다. "
            "모든 문장에 근거 구절을 달고, 문서에 없는 내용은 말하지 않습니다.",
        )
    )
    with st.container(horizontal=True):
        sample.offer()
        if st.button(t("Add your own documents", "내 문서 추가하기"), icon=":material/upload_file:"):
            st.switch_page("documents.py")


def suggest(scope: Scope, has_samples: bool) -> None:
    st.subheader(t("What would you like to know?", "무엇이 궁금하신가요?"), anchor=False)
    st.caption(
        t(
            "Ask a question, ask for a summary, or drop a file into the box.",
            "질문하거나 요약을 요청하세요. 입력창에 파일을 끌어다 놓아도 됩니다.",
        )
    )
    if services.current().rights.private_collection:
        st.caption(t("A file dropped there is yours alone.", "입력창에 넣은 파일은 나만 볼 수 있습니다."))
    for question in sample.QUESTIONS if has_samples else ():
        if st.button(question):
            ask(None, scope, question, [])


def ask(conversation: Conversation | None, scope: Scope, question: str, files: Sequence[UploadedFile]) -> None:
    shared = services.current()
    contents = [(file.name, file.getvalue()) for file in files]
    collection = shared.rights.private_collection or scope.collection
    jobs = shared.library.uploads.add(contents, collection=collection, keep_both=True) if files else []
    question = question.strip() or t("Summarise this document.", "이 문서를 요약해 주세요.")
    conversation = (conversation or services.conversations().start(question, scope)).model_copy(update={"scope": scope})
    replies.start(shared, services.visitor().name, conversation, question, jobs=[job.job_id for job in jobs])
    history.go_to(conversation.conversation_id)
    st.session_state.pop("looking_at", None)
    st.rerun()


def show_thread(conversation: Conversation) -> int | None:
    """Gives the latest exchange that has an answer."""
    name, last = conversation.conversation_id, st.session_state.get("shown", panel.PAGE_OF_EXCHANGES)
    if (hidden := services.conversations().count(name) - last) > 0:
        st.html(button("earlier", 0, t(f"Show earlier questions ({hidden})", f"이전 질문 보기({hidden}개)")))
    exchanges = thread.show(name, last)
    return next((each.exchange_id for each in reversed(exchanges) if each.answer), None)


def answer_unsaved() -> None:
    """In a read-only data folder there can be no conversation."""
    why = t(
        "The data folder is read-only: questions are answered, and nothing is saved.",
        "데이터 폴더가 읽기 전용입니다. 질문에는 답하지만 아무것도 저장하지 않습니다.",
    )
    markup.show_notice(why)
    if question := st.chat_input(t("Ask about your documents", "문서에 관해 물어보세요")):
        markup.show_text(question, "fn-question fn-text")
        with st.spinner(t("Asking…", "질문하는 중…")), ANSWERS_AT_ONCE:
            st.html(answer_html(services.current().assistant.ask(question), None))


def main() -> None:
    library, conversation = services.current().library, history.opened()
    collections = library.collections()
    with st.sidebar:
        history.show_list(conversation)
        markup.show_text(privacy.in_brief(library.settings), "fn-quiet")
    left, right = st.columns([11, 9], gap="large")
    latest = None
    with left:
        scope = history.show_bar(conversation)
        with st.container(height=560, border=False, key="conversation"):
            if conversation:
                latest = show_thread(conversation)
            elif collections:
                suggest(scope, sample.COLLECTION in collections)
            else:
                welcome()
        label = t("Ask about your documents", "문서에 관해 물어보세요")
        said = st.chat_input(
            label, key="question", accept_file="multiple", max_upload_size=library.settings.max_file_mb
        )
    with right, st.container(height=640, border=False, key="passages"):
        panel.show(conversation, latest)
    if said and (said.text.strip() or said.files):
        ask(conversation, scope, said.text, said.files)


if services.current().library.is_read_only:
    answer_unsaved()
else:
    main()
