"""The documents that a conversation can draw on, each with a tick."""

import streamlit as st

from pages.widgets import clicks, session
from pages.widgets.chat import conversation_list
from pages.widgets.clicks import Click, button, tick_box
from pages.widgets.markup import tag
from pages.widgets.phrases import t
from rag_core.schemas import Conversation, Document, Scope
from rag_core.text.normalising import fold

_MOST_LISTED = 200


def within(scope: Scope) -> list[Document]:
    """Returns the documents that a scope's filters leave, whether or not they are ticked. The newest comes first."""
    return [
        document
        for document in reversed(session.current().library.documents())
        if scope.collection in (None, document.collection)
        and scope.document_class in (None, document.document_class)
        and scope.year in (None, document.year)
        and (scope.author is None or fold(scope.author) == fold(document.author or ""))
    ]


def ticked_in(scope: Scope) -> list[Document]:
    return [
        document for document in within(scope) if scope.documents is None or document.document_id in scope.documents
    ]


def listen(conversation: Conversation | None) -> Click | None:
    """Takes the page's click, and stores any change of ticks as the conversation's scope."""
    scope = conversation_list.scope_of(conversation)
    documents = within(scope)
    listed = {document.document_id for document in _listed(documents, scope)}
    chosen = {document.document_id for document in ticked_in(scope)}
    click, ticks = clicks.listen_with_ticks(conversation.conversation_id if conversation else "", chosen & listed)
    if ticks is not None:
        if click:  # It came with the ticks, and is kept for the next run.
            st.session_state["click"] = click._asdict()
        _store(conversation, scope, (chosen - listed) | (ticks & listed))
    elif click and click.action == "only":
        _store(conversation, scope, {f"d{click.on}"})
    elif click and click.action == "tick_all":
        _store(conversation, scope, {document.document_id for document in documents})
    return click


def _store(conversation: Conversation | None, scope: Scope, chosen: set[str]) -> None:
    """With every document ticked, those that are added later are in scope too."""
    offered = [document.document_id for document in within(scope)]
    documents = None if chosen.issuperset(offered) else [name for name in offered if name in chosen]
    conversation_list.set_scope(conversation, scope.model_copy(update={"documents": documents}))
    st.rerun()


def show(conversation: Conversation | None) -> None:
    scope = conversation_list.scope_of(conversation)
    if not (documents := within(scope)):
        return
    count = len(ticked_in(scope))
    head = [
        tag("strong", t("answers.sources")),
        tag("span", t("chat_page.ticked", count=count, total=len(documents)), css="fn-quiet"),
    ]
    if count < len(documents):
        head.append(button("tick_all", 0, t("chat_page.tick_all")))
    rows = []
    for document in _listed(documents, scope):
        only = t("chat_page.only_this")
        only_button = button("only", document.document_id[1:], only, **{"aria-label": f"{only}: {document.source}"})
        name = tag("label", tick_box([document.document_id], document.source), tag("span", document.source))
        rows.append(tag("li", name, only_button if len(documents) > 1 else ""))
    if len(rows) < len(documents):
        rows.append(tag("li", t("chat_page.more_sources", count=len(documents) - len(rows)), css="fn-quiet"))
    st.html(tag("section", tag("div", *head, css="fn-row"), tag("ul", *rows), css="fn-source-list"))


def _listed(documents: list[Document], scope: Scope) -> list[Document]:
    """In a large library, a few chosen documents are listed however old they are."""
    chosen = set(scope.documents or []) if len(scope.documents or []) < _MOST_LISTED else set()
    return [document for n, document in enumerate(documents) if n < _MOST_LISTED or document.document_id in chosen]
