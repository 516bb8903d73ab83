"""The table of documents."""

import math

import streamlit as st

from pages.widgets import clicks, markup, sample, session, sharing
from pages.widgets.clicks import Click, button, part, tick_box
from pages.widgets.documents import many, upload_queue
from pages.widgets.markup import Html, joined, tag
from pages.widgets.phrases import localised, t
from rag_core.schemas import Document, ReadingReport
from rag_core.text.normalising import fold

_PAGE_SIZE = 25


@st.fragment(run_every=2)
@part
def show() -> None:
    library = session.current().library
    if click := clicks.listen():
        _act(click)
    troubles = [localised(trouble) for folder_troubles in library.watched().values() for trouble in folder_troubles]
    unsynced = tag("ul", *(tag("li", markup.notice(trouble)) for trouble in troubles), css="fn-queue", tabindex="0")
    st.html(tag("div", upload_queue.html(), unsynced if troubles else "", many.erasure_html()))
    upload_queue.show_bin()
    being_erased = {document.document_id for document in many.being_erased()}
    documents = [document for document in library.documents() if document.document_id not in being_erased]
    if not documents:
        st.info(t("documents_page.no_documents"))
        sample.offer()
        return
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.subheader(t("every_page.document_count", count=len(documents)), anchor=False)
    hint = t("documents_page.find_document")
    typed = right.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find")
    words = fold(typed).split()
    matching = [document for document in reversed(documents) if not words or _matches(document, words)]
    ticked = set(clicks.ticked())
    many.show([document for document in matching if document.document_id in ticked])
    table = st.empty()
    pages = math.ceil(len(matching) / _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    header = [
        tick_box((document.document_id for document in matching), t("documents_page.select_all", count=len(matching))),
        t("every_page.name"),
        t("every_page.collection"),
        t("every_page.class"),
        t("documents_page.size"),
        t("documents_page.status"),
    ]
    rows = [_row(document) for document in matching[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    table.html(
        markup.table(header, rows, "fn-documents")
        if rows
        else tag("div", t("documents_page.no_document_matches"), css="fn-quiet")
    )


def _matches(document: Document, words: list[str]) -> bool:
    details = (document.source, *document.credits, document.collection)
    facts = fold(" ".join(str(detail) for detail in details if detail))
    return all(word in facts for word in words)


def _act(click: Click) -> None:
    if click.action == "open":
        st.query_params["d"] = f"d{click.on}"
        st.rerun()
    elif click.action == "undo":
        many.undo()
    else:
        upload_queue.act(click)


def _row(document: Document) -> list[object]:
    name = button("open", document.document_id[1:], document.source, css="fn-link fn-name")
    credit = ", ".join(str(detail) for detail in document.credits if detail)
    return [
        tick_box([document.document_id], t("documents_page.select", source=document.source)),
        joined([name, tag("div", credit, css="fn-quiet"), report_html(document)]),
        sharing.label(document.collection),
        t(f"every_page.class_short_{document.document_class}"),
        size_of(document),
        localised(document.status),
    ]


def report_html(document: Document) -> Html:
    report = document.report or ReadingReport()
    warnings = (markup.notice(localised(notice.message)) for notice in [*document.notices, *report.warnings()])
    return joined([*(tag("div", localised(fact), css="fn-quiet") for fact in report.facts()), *warnings])


def size_of(document: Document) -> str:
    pages = [t("every_page.page_count", count=document.pages)] if document.pages else []
    return ", ".join([*pages, t("every_page.passage_count", count=document.passages)])
