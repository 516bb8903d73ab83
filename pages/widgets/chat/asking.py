"""Sends a question, with its files, to be answered."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets import session
from pages.widgets.chat import conversation_list
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope
from rag_core.server import erasures, replies
from rag_core.server.attachments import Attached


def ask(
    conversation: Conversation | None,
    scope: Scope,
    question: str,
    files: Sequence[tuple[str, bytes]] = (),
    lost: Sequence[str] = (),
    in_place_of: int | None = None,
) -> None:
    shared, owner = session.current(), session.visitor().name
    if files:
        erasures.finish(owner)
    collection = shared.rights.private_collection or scope.collection
    jobs = shared.library.uploads.add(files, collection=collection, keep_both=True) if files else []
    attached = Attached([job.job_id for job in jobs], list(lost), is_alone=not question)
    question = question or t("chat_page.summarise_this_document")
    conversation = (conversation or session.conversations().start(question, scope)).model_copy(update={"scope": scope})
    replies.start(shared, owner, conversation, question, attached=attached, in_place_of=in_place_of)
    conversation_list.go_to(conversation.conversation_id)
    for key in ("looking_at", "editing"):
        st.session_state.pop(key, None)
