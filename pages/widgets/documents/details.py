"""One document: its details, what was read from it, and its removal."""

import re
from typing import Any

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.clicks import download
from pages.widgets.documents import many, text_read
from pages.widgets.documents.document_table import report_html, size_of
from pages.widgets.fields import Fields
from pages.widgets.markup import joined, tag
from pages.widgets.phrases import class_names, localised, t
from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Document


def show(document: Document) -> None:
    st.button(
        t("every_page.all_documents"), icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear
    )
    facts = f"{size_of(document)} · {localised(document.status)} · {document.added:%Y-%m-%d}"
    st.html(
        joined(
            [
                tag("h1", document.source, css="fn-name"),
                tag("div", facts, css="fn-quiet"),
                report_html(document),
            ]
        )
    )
    left, right = st.columns([1, 3] if document.pages else [2, 3], gap="large")
    with left:
        markup.show_text(sharing.who_sees(document.collection), "fn-quiet")
        if session.current().rights.may_write(document.collection):
            _show_details(document)
        _show_actions(document)
    with right:
        text_read.show(document)


def _show_details(document: Document) -> None:
    library, name = session.current().library, document.document_id
    act = next((act for act in library.acts() if act.document_id == name), None) if document.kind == "act" else None
    stored: dict[str, Any] = {"collection": document.collection, "document_class": document.document_class}
    stored |= {field: str(getattr(document, field) or "") for field in ("title", "author", "year")}
    fields = Fields(name, stored | {"aliases": act.aliases if act else []})
    labels = {field: t(f"every_page.{field.removeprefix('document_')}") for field in stored}
    known, classes = list(dict.fromkeys([*sharing.writable(), fields["collection"]])), class_names()
    with st.container(border=True):
        place, kind = known.index(fields["collection"]), list(classes).index(fields["document_class"])
        st.selectbox(
            labels["collection"], known, place, sharing.label, fields.key("collection"), accept_new_options=True
        )
        st.selectbox(labels["document_class"], list(classes), kind, classes.__getitem__, fields.key("document_class"))
        for field in ("title", "author", "year"):
            st.text_input(labels[field], fields[field], key=fields.key(field))
        if act:
            labels["aliases"] = t("documents_page.aliases", count=len(act.provisions))
            names = list(dict.fromkeys([*act.aliases, *fields["aliases"]]))
            st.multiselect(
                labels["aliases"], names, fields["aliases"], key=fields.key("aliases"), accept_new_options=True
            )
        if st.button(t("every_page.save"), type="primary"):
            _save(name, fields, labels, act.aliases if act else [])
        if st.session_state.pop("details_saved", False):
            markup.show_notice(t("documents_page.saved"), "success")


def _save(name: str, fields: Fields, labels: dict[str, str], aliases: list[str]) -> None:
    """Only what was edited is written, so another tab's changes to other fields stay."""
    for field, theirs in fields.clashes.items():
        shown = ", ".join(theirs) if isinstance(theirs, list) else theirs
        markup.show_notice(t("documents_page.clash", field=labels[field], value=shown))
    if fields.clashes:
        fields.pass_clashes()
        return
    library, edits = session.current().library, dict(fields.edits)
    wanted = set(edits.pop("aliases", aliases))
    try:
        year = _year(edits.pop("year")) if "year" in edits else None
        library.describe(name, year=year, **edits)
        if wanted != set(aliases):
            library.edit_aliases(name, add=wanted - set(aliases), remove=set(aliases) - wanted)
    except InputError as error:
        markup.show_notice(localised(error), "error")
        return
    fields.settle()
    st.session_state["details_saved"] = True
    st.rerun()


def _year(typed: str) -> int:
    if not re.fullmatch(r"(-?\d{1,4})?", typed.strip()):
        raise InputError(say("library.not_a_year", year=typed))
    return int(typed.strip() or 0)


def _show_actions(document: Document) -> None:
    shared, name = session.current(), document.document_id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(download("document", name, t("every_page.original")), width="content")
        if st.button(t("review_page.compare"), icon=":material/difference:"):
            family = next(
                (version.documents for version in shared.library.versions() if name in version.documents), [name]
            )
            at = max(1, family.index(name))
            pair = dict(zip(("new", "old"), reversed(family[at - 1 : at + 1]), strict=False))
            st.switch_page("review.py", query_params=pair)
        if not shared.rights.may_write(document.collection):
            return
        if st.button(t("documents_page.read_again"), icon=":material/refresh:"):
            shared.library.read_again(name)
            shared.wake()
            _leave(t("documents_page.being_read_again", source=document.source))
        if shared.library.revision_before(shared.library.scope(documents=[name])[0]):
            with st.popover(t("documents_page.earlier_files"), icon=":material/history:"):
                markup.show_text(t("documents_page.earlier_warning"))
                if st.button(t("documents_page.erase_earlier"), type="primary"):
                    shared.library.erase_earlier(name)
                    _leave(t("documents_page.earlier_erased", source=document.source))
        with st.popover(t("documents_page.remove"), icon=":material/delete:"):
            markup.show_text(t("documents_page.erase_warning", source=document.source))
            if st.button(t("documents_page.erase"), type="primary"):
                many.erase([document])
                _leave()


def _leave(*outcomes: str) -> None:
    st.session_state["outcomes"] = [(outcome, "success") for outcome in outcomes]
    st.query_params.clear()
    st.rerun()
