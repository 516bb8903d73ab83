"""The list of saved conversations, and the bar above the open one."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.chat import scope
from pages.widgets.clicks import button, download
from pages.widgets.fields import Fields
from pages.widgets.markup import tag
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Scope

_LISTED = 30


def opened() -> Conversation | None:
    """The one in the address; with none there, the one that was open before a visit to another page."""
    name = st.query_params.get("c") or st.session_state.get("conversation")
    conversation = session.conversations().get(name) if name else None
    if name and not conversation:
        st.toast(t("chat_page.no_such_conversation"))
    go_to(conversation.conversation_id if conversation else None)
    return conversation


def go_to(name: str | None) -> None:
    if name != st.session_state.get("conversation"):
        for key in ("looking_at", "shown", "next_scope"):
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
    found = session.conversations().find(words, _LISTED + 1)
    entries = (
        button(
            "open",
            0,
            conversation.title,
            detail=conversation.conversation_id,
            css="fn-entry",
            title=conversation.title,
            **{"aria-current": "true" * (conversation == current)},
        )
        for conversation in found[:_LISTED]
    )
    remark = t("chat_page.older_hint") if len(found) > _LISTED else ""
    remark = t("chat_page.none_matches") if words and not found else remark
    st.html(tag("nav", *entries, tag("div", remark, css="fn-quiet"), css="fn-entries"))


def show_bar(conversation: Conversation | None) -> Scope:
    saved, name = session.conversations(), conversation.conversation_id if conversation else ""
    now: Scope = conversation.scope if conversation else st.session_state.get("next_scope", Scope())

    def store(chosen: Scope) -> None:
        if conversation:
            saved.set_scope(name, chosen)
        else:
            st.session_state["next_scope"] = chosen

    with st.container(horizontal=True, vertical_alignment="center", key="bar", wrap=False):
        title = st.empty()
        with st.popover(t("chat_page.scope"), icon=":material/filter_list:", type="tertiary"):
            chosen = scope.choose(now, name, saved.names_in_scope(name), store)
        if conversation:
            with st.popover(t("chat_page.more"), icon=":material/more_horiz:", type="tertiary"):
                _show_actions(conversation)
    name = conversation.title if conversation else t("chat_page.new_conversation")
    title.html(
        tag("div", tag("div", name, css="fn-name"), tag("div", scope.described(chosen), css="fn-quiet"), css="fn-title")
    )
    return chosen


def _show_actions(conversation: Conversation) -> None:
    saved, name = session.conversations(), conversation.conversation_id
    fields = Fields(name, {"title": conversation.title})
    st.text_input(t("every_page.title"), fields["title"], key=fields.key("title"))
    if fields.edits:
        saved.rename(name, fields["title"].strip() or conversation.title)
        fields.settle()
        st.rerun()
    st.html(download("conversation", name, t("chat_page.export_as_markdown")))
    with st.expander(t("chat_page.delete"), icon=":material/delete:"):
        markup.show_text(
            t("chat_page.delete_warning"),
            "fn-quiet",
        )
        if st.button(t("chat_page.delete_this_conversation"), type="primary"):
            saved.delete(name)
            go_to(None)
            st.rerun()
