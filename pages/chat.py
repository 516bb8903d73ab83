"""Chat: the conversation on the left, and the evidence on the right."""

import streamlit as st

from pages.widgets import markup, sample, session, status
from pages.widgets.answer_html import answer_html
from pages.widgets.chat import conversation_list, opening, panel, question_box, source_list, thread
from pages.widgets.chat.asking import ask
from pages.widgets.clicks import button
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope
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


def suggest(scope: Scope) -> None:
    st.subheader(t("chat_page.opening"), anchor=False)
    documents = source_list.ticked_in(scope)
    is_sample = scope == Scope() and all(document.collection == sample.COLLECTION for document in documents)
    opening.show(scope, documents, [t(key) for key in sample.QUESTIONS] if is_sample else None)
    st.caption(t("chat_page.opening_hint"))
    if session.current().rights.private_collection:
        st.caption(t("chat_page.dropped_is_private"))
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


def show_thread(conversation: Conversation, scope: Scope) -> int | None:
    """Shows the conversation, and returns the id of the latest exchange shown that has an answer."""
    conversation_id = conversation.conversation_id
    most_shown = st.session_state.get("shown", panel.PAGE_OF_EXCHANGES)
    if (hidden := session.conversations().count(conversation_id) - most_shown) > 0:
        st.html(button("earlier", 0, t("chat_page.show_earlier", count=hidden)))
    exchanges = thread.show(conversation, scope, most_shown)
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
                suggest(scope)
            else:
                welcome()
        sent = question_box.show()
    if sent:
        ask(conversation, scope, sent)
        st.rerun()
    with right, st.container(key="beside"):
        panel.show(conversation, latest)


if session.current().library.is_read_only:
    answer_unsaved()
else:
    main()
