"""One document: its details, what was read from it, and its removal."""

import re
from typing import Any

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.chat import opening
from pages.widgets.chat.asking import ask
from pages.widgets.chat.outbox import Sent
from pages.widgets.clicks import download, listen, part
from pages.widgets.documents import many, text_read, web_address
from pages.widgets.documents.document_table import report_html, size_of
from pages.widgets.fields import Fields
from pages.widgets.markup import joined, tag
from pages.widgets.phrases import class_names, localised, t
from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Document, Scope, Versions


def show(document: Document) -> None:
    st.button(
        t("every_page.all_documents"), icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear
    )
    click = listen()
    if click and click.action == "ask" and click.detail.strip():
        ask(None, Scope(documents=[document.document_id]), Sent(click.detail))
        st.switch_page("chat.py")
    if _is_being_read(document):
        _follow_reading(document)
    for job in session.current().library.uploads.jobs():
        if job.document_id == document.document_id and job.state == "failed":
            markup.show_notice(t("documents_page.not_read_again", cause=job.cause), "error")
    read = document.title_page
    facts = f"{size_of(document)} · {localised(document.status)} · {document.added:%Y-%m-%d}"
    st.html(
        joined(
            [
                tag("h1", document.source, css="fn-name"),
                tag("div", " · ".join(filter(None, [read.title, ", ".join(read.authors), read.date]))),
                tag("div", facts, " ", markup.web_link(document.address), css="fn-quiet"),
                report_html(document),
            ]
        )
    )
    left, right = st.columns([1, 3] if document.pages else [2, 3], gap="large")
    with left:
        opening.show(Scope(documents=[document.document_id]), [document])
        markup.show_text(sharing.who_sees(document.collection), "fn-quiet")
        if session.current().rights.may_write(document.collection):
            _show_details(document)
        _show_actions(document)
    with right:
        text_read.show(document, click)


def _is_being_read(document: Document) -> bool:
    return any(
        job.document_id == document.document_id and not job.is_finished
        for job in session.current().library.uploads.jobs()
    )


@st.fragment(run_every=1)
@part
def _follow_reading(document: Document) -> None:
    if not _is_being_read(document):
        st.rerun()
    markup.show_notice(t("documents_page.being_read_again", source=document.source), "success")


def _show_details(document: Document) -> None:
    library = session.current().library
    document_id = document.document_id
    acts = library.acts() if document.kind == "act" else []
    act = next((act for act in acts if act.document_id == document_id), None)
    stored: dict[str, Any] = {"collection": document.collection, "document_class": document.document_class}
    stored |= {field: str(getattr(document, field) or "") for field in ("title", "author", "year")}
    fields = Fields(document_id, stored | {"aliases": act.aliases if act else []})
    labels = {field: t(f"every_page.{field.removeprefix('document_')}") for field in stored}
    collections = list(dict.fromkeys([*sharing.writable(), fields["collection"]]))
    classes = class_names()
    with st.container(border=True):
        collection_index = collections.index(fields["collection"])
        class_index = list(classes).index(fields["document_class"])
        st.selectbox(
            labels["collection"],
            collections,
            collection_index,
            sharing.label,
            fields.key("collection"),
            accept_new_options=True,
        )
        st.selectbox(
            labels["document_class"], list(classes), class_index, classes.__getitem__, fields.key("document_class")
        )
        for field, as_read in zip(("title", "author", "year"), document.credits, strict=True):
            st.text_input(labels[field], fields[field], key=fields.key(field), placeholder=str(as_read or ""))
        if act:
            labels["aliases"] = t("documents_page.aliases", count=len(act.provisions))
            names = list(dict.fromkeys([*act.aliases, *fields["aliases"]]))
            st.multiselect(
                labels["aliases"], names, fields["aliases"], key=fields.key("aliases"), accept_new_options=True
            )
        if st.button(t("every_page.save"), type="primary"):
            _save(document_id, fields, labels, act.aliases if act else [])
        if st.session_state.pop("details_saved", False):
            markup.show_notice(t("documents_page.saved"), "success")


def _save(document_id: str, fields: Fields, labels: dict[str, str], aliases: list[str]) -> None:
    """Only what was edited is written, so another tab's changes to other fields stay."""
    for field, stored in fields.clashes.items():
        shown = ", ".join(stored) if isinstance(stored, list) else stored
        markup.show_notice(t("documents_page.clash", field=labels[field], value=shown))
    if fields.clashes:
        fields.pass_clashes()
        return
    library = session.current().library
    edits = dict(fields.edits)
    wanted_aliases = set(edits.pop("aliases", aliases))
    try:
        year = _year(edits.pop("year")) if "year" in edits else None
        library.describe(document_id, year=year, **edits)
        if wanted_aliases != set(aliases):
            library.edit_aliases(document_id, add=wanted_aliases - set(aliases), remove=set(aliases) - wanted_aliases)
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
    shared = session.current()
    document_id = document.document_id
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(download("document", document_id, t("every_page.original")), width="content")
        if st.button(t("review_page.compare"), icon=":material/difference:"):
            st.switch_page("review.py", query_params=_pair_to_compare(shared.library.versions(), document_id))
        if not shared.rights.may_write(document.collection):
            return
        if st.button(t("documents_page.read_again"), icon=":material/refresh:"):
            shared.library.read_again(document_id)
            shared.wake()
            st.rerun()
        web_address.offer_to_fetch_again(document)
        if shared.library.revision_before(shared.library.scope(documents=[document_id])[0]):
            with st.popover(t("documents_page.earlier_files"), icon=":material/history:"):
                markup.show_text(t("documents_page.earlier_warning"))
                if st.button(t("documents_page.erase_earlier"), type="primary"):
                    shared.library.erase_earlier(document_id)
                    _leave(t("documents_page.earlier_erased", source=document.source))
        with st.popover(t("documents_page.remove"), icon=":material/delete:"):
            markup.show_text(t("documents_page.erase_warning", source=document.source))
            if st.button(t("documents_page.erase"), type="primary"):
                many.erase([document])
                _leave()


def _pair_to_compare(families: list[Versions], document_id: str) -> dict[str, str]:
    """Pairs a document with the version before it, or the oldest with the next. One with no versions stands alone."""
    versions = next((family.documents for family in families if document_id in family.documents), [document_id])
    if len(versions) == 1:
        return {"new": document_id}
    newer = max(1, versions.index(document_id))
    return {"new": versions[newer], "old": versions[newer - 1]}


def _leave(*outcomes: str) -> None:
    st.session_state["outcomes"] = [(outcome, "success") for outcome in outcomes]
    st.query_params.clear()
    st.rerun()
