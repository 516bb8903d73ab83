"""The list of saved conversations, and the bar above the open one."""

from functools import partial

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.chat import scope
from pages.widgets.chat.outbox import outbox
from pages.widgets.clicks import button, download
from pages.widgets.fields import Fields
from pages.widgets.markup import tag
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope

_LISTED = 30


def opened() -> Conversation | None:
    """Returns the conversation in the address or, failing that, the one open before a visit to another page."""
    if started := (box := outbox()).started:
        go_to(started)
        for key in ("looking_at", "editing"):
            st.session_state.pop(key, None)
        box.started = None
    conversation_id = st.query_params.get("c") or st.session_state.get("conversation")
    conversation = session.conversations().get(conversation_id) if conversation_id else None
    if conversation_id and not conversation:
        st.toast(t("chat_page.no_such_conversation"))
    go_to(conversation.conversation_id if conversation else None)
    return conversation


def go_to(name: str | None) -> None:
    if name != st.session_state.get("conversation"):
        for key in ("looking_at", "shown", "next_scope", "editing"):
            st.session_state.pop(key, None)
    st.session_state["conversation"] = name
    if name != st.query_params.get("c"):
        st.query_params.from_dict({"c": name} if name else {})


def _begin() -> None:
    st.session_state.pop("next_scope", None)
    go_to(None)


def show_list(current: Conversation | None) -> None:
    st.button(t("chat_page.new_conversation"), icon=":material/add:", width="stretch", on_click=_begin, key="new")
    label = t("chat_page.search_conversations")
    words = st.text_input(
        label, placeholder=label, icon=":material/search:", label_visibility="collapsed", key="find_conversation"
    )
    conversations = session.conversations().find(words, _LISTED + 1)
    entries = (
        button(
            "open",
            0,
            conversation.title,
            detail=conversation.conversation_id,
            css="fn-entry",
            title=conversation.title,
            **{"aria-current": "true" if conversation == current else ""},
        )
        for conversation in conversations[:_LISTED]
    )
    remark = ""
    if len(conversations) > _LISTED:
        remark = t("chat_page.older_hint")
    elif words and not conversations:
        remark = t("chat_page.none_matches")
    st.html(tag("nav", *entries, tag("div", remark, css="fn-quiet"), css="fn-entries"))


def scope_of(conversation: Conversation | None) -> Scope:
    """Returns the scope as it is stored now, or the one that the next conversation will start with."""
    stored = conversation and session.conversations().get(conversation.conversation_id)
    return stored.scope if stored else st.session_state.get("next_scope", Scope())


def set_scope(conversation: Conversation | None, chosen: Scope) -> None:
    if conversation:
        session.conversations().set_scope(conversation.conversation_id, chosen)
    else:
        st.session_state["next_scope"] = chosen


def show_bar(conversation: Conversation | None) -> Scope:
    conversation_id = conversation.conversation_id if conversation else ""
    with st.container(horizontal=True, vertical_alignment="center", key="bar", wrap=False):
        title = st.empty()
        with st.popover(t("chat_page.scope"), icon=":material/filter_list:", type="tertiary"):
            chosen = scope.choose(scope_of(conversation), conversation_id, partial(set_scope, conversation))
        if conversation:
            with st.popover(t("chat_page.more"), icon=":material/more_horiz:", type="tertiary"):
                _show_actions(conversation)
    names = session.conversations().names_in_scope(conversation_id)
    heading = tag("div", conversation.title if conversation else t("chat_page.new_conversation"), css="fn-name")
    title.html(tag("div", heading, tag("div", scope.described(chosen, names), css="fn-quiet"), css="fn-title"))
    return chosen


def _show_actions(conversation: Conversation) -> None:
    saved = session.conversations()
    conversation_id = conversation.conversation_id
    fields = Fields(conversation_id, {"title": conversation.title})
    st.text_input(t("every_page.title"), fields["title"], key=fields.key("title"))
    if fields.edits:
        saved.rename(conversation_id, fields["title"].strip() or conversation.title)
        fields.settle()
        st.rerun()
    st.html(download("conversation", conversation_id, t("chat_page.export_as_markdown")))
    with st.expander(t("chat_page.delete"), icon=":material/delete:"):
        markup.show_text(
            t("chat_page.delete_warning"),
            "fn-quiet",
        )
        if st.button(t("chat_page.delete_this_conversation"), type="primary"):
            saved.delete(conversation_id)
            go_to(None)
            st.rerun()
