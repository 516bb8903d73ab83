"""Chat: the conversation on the left, and the evidence on the right."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import markup, sample, session, status
from pages.widgets.answer_html import answer_html
from pages.widgets.chat import conversation_list, panel, question_box, thread
from pages.widgets.clicks import button
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope
from rag_core.server import erasures, replies
from rag_core.server.services import ANSWERS_AT_ONCE
from rag_core.settings import KEY_VARIABLES


def welcome() -> None:
    st.title(t("chat_page.welcome"), anchor=False)
    st.write(t("chat_page.introduction"))
    with st.container(horizontal=True):
        sample.offer()
        if st.button(t("chat_page.add_documents"), icon=":material/upload_file:"):
            st.switch_page("documents.py")
    offer_a_model()


def suggest(scope: Scope, has_samples: bool) -> None:
    st.subheader(t("chat_page.opening"), anchor=False)
    st.caption(t("chat_page.opening_hint"))
    if session.current().rights.private_collection:
        st.caption(t("chat_page.dropped_is_private"))
    for question in sample.QUESTIONS if has_samples else []:
        if st.button(question):
            ask(None, scope, question, [])
    offer_a_model()


def offer_a_model() -> None:
    settings = session.current().library.settings
    if settings.llm or not session.visitor().is_admin:
        return
    with st.container(border=True):
        st.caption(t("chat_page.what_a_model_adds"))
        if names := [name for provider, name in KEY_VARIABLES.items() if settings.key_in_environment(provider)]:
            markup.show_text(t("settings_page.key_found", name=names[0]), "fn-quiet")
        if st.button(t("chat_page.add_a_model"), icon=":material/auto_awesome:"):
            st.switch_page("settings.py")


def ask(conversation: Conversation | None, scope: Scope, question: str, files: Sequence[UploadedFile]) -> None:
    shared = session.current()
    contents = [(file.name, file.getvalue()) for file in files]
    collection = shared.rights.private_collection or scope.collection
    if files:
        erasures.finish(session.visitor().name)
    jobs = shared.library.uploads.add(contents, collection=collection, keep_both=True) if files else []
    question = question.strip() or t("chat_page.summarise_this_document")
    conversation = (conversation or session.conversations().start(question, scope)).model_copy(update={"scope": scope})
    replies.start(shared, session.visitor().name, conversation, question, jobs=[job.job_id for job in jobs])
    conversation_list.go_to(conversation.conversation_id)
    st.session_state.pop("looking_at", None)
    st.rerun()


def show_thread(conversation: Conversation, scope: Scope) -> int | None:
    """Shows the conversation, and returns the id of the latest exchange shown that has an answer."""
    conversation_id = conversation.conversation_id
    most_shown = st.session_state.get("shown", panel.PAGE_OF_EXCHANGES)
    if (hidden := session.conversations().count(conversation_id) - most_shown) > 0:
        st.html(button("earlier", 0, t("chat_page.show_earlier", count=hidden)))
    exchanges = thread.show(conversation_id, most_shown, scope != Scope())
    return next((exchange.exchange_id for exchange in reversed(exchanges) if exchange.answer), None)


def answer_unsaved() -> None:
    """Answers one question without saving it, since a read-only data folder can hold no conversation."""
    markup.show_notice(t("chat_page.read_only"))
    if question := st.chat_input(t("chat_page.question_box")):
        markup.show_text(question, "fn-question fn-text")
        with st.spinner(t("every_page.asking")), ANSWERS_AT_ONCE:
            st.html(answer_html(session.current().assistant.ask(question), None))


def main() -> None:
    library = session.current().library
    conversation = conversation_list.opened()
    collections = library.collections()
    with st.sidebar:
        conversation_list.show_list(conversation)
        markup.show_text(status.in_brief(library.settings), "fn-quiet")
    left, right = st.columns([11, 9], gap="large")
    latest = None
    with left:
        scope = conversation_list.show_bar(conversation)
        with st.container(height=560, border=False, key="conversation"):
            if conversation:
                latest = show_thread(conversation, scope)
            elif collections:
                suggest(scope, sample.COLLECTION in collections)
            else:
                welcome()
        submitted = question_box.show()
    with right, st.container(height=640, border=False, key="passages"):
        panel.show(conversation, latest)
    if submitted and (submitted.text.strip() or submitted.files):
        ask(conversation, scope, submitted.text, submitted.files)


if session.current().library.is_read_only:
    answer_unsaved()
else:
    main()
