"""Check my text: takes a person's own draft, and starts a conversation in which each of its claims is checked."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.chat import conversation_list, scope
from pages.widgets.phrases import language, localised, t
from rag_core.errors import FootnoteError
from rag_core.library.preview import preview
from rag_core.library.sources import from_uploads
from rag_core.quoting.verdicts import as_request, check_length
from rag_core.schemas import Scope
from rag_core.server import replies

_START_OF_TITLE = 60


def take_text_from_file() -> None:
    """Puts the file's text in the box, so that the person sees what will be checked."""
    st.session_state["unread"] = []
    if not (file := st.session_state["file_to_check"]):
        return
    try:
        [upload] = from_uploads([(file.name, file.getvalue())])
        text, notices, _ = preview(upload, session.current().library.settings)
        check_length(text)
    except FootnoteError as error:
        st.session_state["unread"] = [str(error)]
    else:
        st.session_state["text_to_check"] = text
        st.session_state["unread"] = [notice.message for notice in notices]


def choose_scope() -> Scope:
    def store(chosen: Scope) -> None:
        st.session_state["scope_to_check"] = chosen

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover(t("chat_page.scope"), icon=":material/filter_list:"):
            chosen = scope.with_documents(
                scope.choose(st.session_state.get("scope_to_check", Scope()), "verify", store)
            )
        markup.show_text(t("verifying.against", scope=scope.described(chosen, {})), "fn-quiet")
    return chosen


def start(text: str, chosen: Scope) -> None:
    check_length(text)
    conversation = session.conversations().start(t("verifying.conversation", start=text[:_START_OF_TITLE]), chosen)
    replies.start(session.current(), session.visitor().name, conversation, as_request(text, language()))
    conversation_list.go_to(conversation.conversation_id)
    st.switch_page("chat.py", query_params={"c": conversation.conversation_id})


def main() -> None:
    library = session.current().library
    st.title(t("verifying.title"), anchor=False)
    st.caption(t("verifying.introduction"))
    if not library.scope():
        st.info(t("verifying.no_documents"))
        return
    text = st.text_area(t("verifying.your_text"), height=300, key="text_to_check", persist_state="session")
    st.file_uploader(
        t("verifying.from_a_file"),
        key="file_to_check",
        on_change=take_text_from_file,
        max_upload_size=library.settings.max_file_mb,
        help=t("verifying.file_not_kept"),
    )
    for message in st.session_state.get("unread", []):
        markup.show_notice(localised(message))
    chosen = choose_scope()
    if st.button(t("verifying.check"), type="primary"):
        start(text.strip(), chosen)


with st.container(width=820):
    main()
