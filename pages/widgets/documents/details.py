"""One document: its details, the text that was read from it, and its removal."""

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.clicks import download
from pages.widgets.documents.document_table import size_of
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passage_html import passage_text
from pages.widgets.phrases import class_names, t, told
from rag_core.schemas import Document, Passage
from rag_core.text.normalising import fold

_PAGE_SIZE = 20


def show(document: Document) -> None:
    st.button(
        t("every_page.all_documents"), icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear
    )
    facts = f"{size_of(document)} · {told(document.status)} · {document.added:%Y-%m-%d}"
    st.html(
        joined(
            [
                tag("h1", document.source, css="fn-name"),
                tag("div", facts, css="fn-quiet"),
                *(markup.notice(told(each.message)) for each in document.notices),
            ]
        )
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        markup.show_text(sharing.who_sees(document.collection), "fn-quiet")
        if session.current().rights.may_write(document.collection):
            _show_details(document)
        _show_actions(document)
    with right:
        _show_text(document)


def _show_details(document: Document) -> None:
    library, name = session.current().library, document.document_id
    known, classes = sharing.writable(), list(class_names())
    act = next((each for each in library.acts() if each.document_id == name), None) if document.kind == "act" else None
    with st.form(f"details-{name}"):
        collection = st.selectbox(
            t("every_page.collection"),
            known,
            known.index(document.collection),
            sharing.label,
            accept_new_options=True,
            key=f"collection-{name}",
        )
        kind = st.selectbox(
            t("every_page.class"),
            classes,
            classes.index(document.document_class),
            class_names().__getitem__,
            key=f"class-{name}",
        )
        title = st.text_input(t("every_page.title"), document.title or "", key=f"title-{name}")
        author = st.text_input(t("every_page.author"), document.author or "", key=f"author-{name}")
        year = st.number_input(t("every_page.year"), -9999, 9999, document.year, key=f"year-{name}")
        if act:
            label = t("documents_page.aliases", count=len(act.provisions))
            aliases = st.multiselect(label, act.aliases, act.aliases, accept_new_options=True, key=f"aliases-{name}")
        if st.form_submit_button(t("every_page.save"), type="primary"):
            library.describe(
                name, collection=collection, document_class=kind, title=title, author=author, year=year or 0
            )
            if act:
                library.edit_aliases(name, add=set(aliases) - set(act.aliases), remove=set(act.aliases) - set(aliases))
            markup.show_notice(t("documents_page.saved"), "success")


def _show_actions(document: Document) -> None:
    shared, name = session.current(), document.document_id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(download("document", name, t("every_page.original")), width="content")
        if not shared.rights.may_write(document.collection):
            return
        if st.button(t("documents_page.read_again"), icon=":material/refresh:"):
            shared.library.read_again(name)
            shared.wake()
            _leave(t("documents_page.being_read_again", source=document.source))
        with st.popover(t("documents_page.remove"), icon=":material/delete:"):
            markup.show_text(t("documents_page.erase_warning", source=document.source))
            if st.button(t("documents_page.erase"), type="primary"):
                shared.library.remove([name])
                _leave(t("documents_page.was_removed", source=document.source))


def _leave(outcome: str) -> None:
    st.session_state["outcome"] = outcome
    st.query_params.clear()
    st.rerun()


def _show_text(document: Document) -> None:
    hint = t("documents_page.find_in_text")
    wanted = fold(
        st.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find_text")
    ).strip()
    passages = session.current().library.passages(document.document_id)
    found = [each for each in passages if not wanted or wanted in fold(f"{each.heading} {each.text}")]
    pages = -(-len(found) // _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    cards = [_card(each) for each in found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    st.html(joined(cards) or tag("div", t("documents_page.no_passage_matches"), css="fn-quiet"))


def _card(passage: Passage) -> Html:
    facts = [
        passage.passage_id,
        t("answers.page", page=passage.page) if passage.page else "",
        "OCR" * passage.by_ocr,
        passage.heading,
    ]
    return tag(
        "article",
        tag("div", " · ".join(filter(None, facts)), css="fn-quiet"),
        passage_text(passage.text, []),
        css="fn-passage",
    )
