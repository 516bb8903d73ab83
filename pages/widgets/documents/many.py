"""What can be done to the ticked documents at once, and the few seconds in which an erasure can be taken back."""

from typing import Any

import streamlit as st

from pages.widgets import clicks, markup, session, sharing
from pages.widgets.clicks import button
from pages.widgets.markup import Html, tag
from pages.widgets.phrases import class_names, language, localised, t
from rag_core.errors import FootnoteError
from rag_core.messages import listed
from rag_core.schemas import Document
from rag_core.server import erasures


def show(chosen: list[Document]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="many"):
        st.html(tag("div", t("documents_page.selected", count=len(chosen)), css="fn-quiet"), width="content")
        with st.popover(t("documents_page.move"), icon=":material/drive_file_move:", disabled=not chosen):
            _show_move(chosen)
        with st.popover(t("documents_page.label"), icon=":material/label:", disabled=not chosen):
            _show_labels(chosen)
        if st.button(t("documents_page.remove"), icon=":material/delete:", disabled=not chosen):
            erase(chosen)
            st.rerun()


def erase(documents: list[Document]) -> None:
    st.session_state["erasure"] = erasures.start(session.current().library, session.visitor().name, documents)
    clicks.clear_ticks()


def undo() -> None:
    if erasures.undo(session.visitor().name):
        st.session_state.pop("erasure", None)


def being_erased() -> list[Document]:
    return erasure.documents if (erasure := erasures.of(session.visitor().name)) else []


def erasure_html() -> Html:
    if documents := being_erased():
        words = t("documents_page.about_to_erase", names=_names(documents), seconds=erasures.SECONDS_TO_UNDO)
        return tag(
            "div", markup.notice(words), button("undo", 0, t("documents_page.undo"), css="fn-button"), css="fn-row"
        )
    erasure: erasures.Erasure | None = st.session_state.get("erasure")
    if erasure is None or not erasure.is_done.is_set() or not erasure.documents:
        return Html()
    if erasure.error:
        return markup.notice(localised(erasure.error), "error")
    return markup.notice(t("documents_page.erased", names=_names(erasure.documents)), "success")


def _names(documents: list[Document]) -> str:
    return listed([document.source for document in documents], language(), 3)


def _show_move(chosen: list[Document]) -> None:
    with st.form("move", border=False):
        label = t("documents_page.to_collection")
        collection = st.selectbox(label, sharing.writable(), 0, sharing.label, accept_new_options=True, key="move-to")
        if st.form_submit_button(t("documents_page.move_them"), type="primary"):
            _describe(chosen, collection=collection)


def _show_labels(chosen: list[Document]) -> None:
    with st.form("label", border=False, clear_on_submit=True):
        unchanged = t("documents_page.unchanged")
        classes = class_names()
        kind = st.selectbox(
            t("every_page.class"), list(classes), None, classes.__getitem__, placeholder=unchanged, key="kind"
        )
        author = st.text_input(t("every_page.author"), placeholder=unchanged, key="author")
        year = st.number_input(t("every_page.year"), -9999, 9999, None, placeholder=unchanged, key="year")
        if st.form_submit_button(t("documents_page.label_them"), type="primary"):
            _describe(chosen, document_class=kind, author=author or None, year=year)


def _describe(chosen: list[Document], **details: Any) -> None:
    """Changes the details of each document. One that cannot be changed does not stop the rest."""
    library = session.current().library
    refusals = []
    for document in chosen:
        try:
            library.describe(document.document_id, **details)
        except FootnoteError as error:
            refusals.append((localised(error), "error"))
    changed = t("documents_page.changed", count=len(chosen) - len(refusals))
    st.session_state["outcomes"] = [(changed, "success"), *refusals]
    clicks.clear_ticks()
    st.rerun()
