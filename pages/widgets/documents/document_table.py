"""The uploads that are on their way in, and the table of documents."""

import streamlit as st

from pages.widgets import clicks, markup, sample, session, sharing
from pages.widgets.clicks import Click, button, part
from pages.widgets.markup import Html, joined, tag
from pages.widgets.phrases import t, told
from rag_core.schemas import Document, Job
from rag_core.text.normalising import fold

_PAGE_SIZE = 25
_JOBS_SHOWN = 8


@st.fragment(run_every=2)
@part
def show() -> None:
    library = session.current().library
    if click := clicks.listen():
        _act(click)
    troubles = (
        [told(trouble) for of_folder in library.watched().values() for trouble in of_folder]
        if session.visitor().is_admin
        else []
    )
    st.html(tag("div", _queue(library.uploads.jobs()), *map(markup.notice, troubles[:_JOBS_SHOWN])))
    documents = library.documents()
    if not documents:
        st.info(t("documents_page.no_documents"))
        sample.offer()
        return
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.subheader(t("every_page.document_count", count=len(documents)), anchor=False)
    hint = t("documents_page.find_document")
    wanted = fold(
        right.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find")
    ).split()
    found = [each for each in reversed(documents) if not wanted or _matches(each, wanted)]
    table, pages = st.empty(), -(-len(found) // _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    header = [
        t("every_page.name"),
        t("every_page.collection"),
        t("every_page.class"),
        t("documents_page.size"),
        t("documents_page.status"),
    ]
    rows = [_row(each) for each in found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    table.html(
        markup.table(header, rows, "fn-documents")
        if rows
        else tag("div", t("documents_page.no_document_matches"), css="fn-quiet")
    )


def _matches(document: Document, wanted: list[str]) -> bool:
    facts = fold(
        " ".join(
            str(each)
            for each in (document.source, document.title, document.author, document.year, document.collection)
            if each
        )
    )
    return all(word in facts for word in wanted)


def _act(click: Click) -> None:
    shared = session.current()
    if click.action == "open":
        st.query_params["d"] = f"d{click.on}"
        st.rerun()
    elif click.action == "retry":
        shared.library.uploads.retry(click.on)
        shared.wake()
    elif click.action == "dismiss":
        shared.library.uploads.dismiss(
            [click.on] if click.on else [job.job_id for job in shared.library.uploads.jobs()]
        )


def _queue(jobs: list[Job]) -> Html:
    waiting = sorted((job for job in jobs if not job.is_finished), key=lambda job: job.state != "reading")
    failed = [job for job in jobs if job.cause]
    if not waiting and not failed:
        return Html()
    states = {"waiting": t("documents_page.waiting"), "reading": t("documents_page.reading")}
    rows = [
        tag("li", tag("span", job.source), tag("span", states[job.state], css="fn-quiet"))
        for job in waiting[:_JOBS_SHOWN]
    ]
    rows += [
        tag(
            "li",
            markup.notice(
                t("library.not_added", source=job.source, cause=job.cause),
                "error",
            ),
            tag(
                "span",
                button("retry", job.job_id, t("documents_page.retry")),
                button("dismiss", job.job_id, t("documents_page.dismiss")),
                css="fn-row",
            ),
        )
        for job in failed[:_JOBS_SHOWN]
    ]
    summary = tag(
        "span",
        t("documents_page.queue", waiting=len(waiting), failed=len(failed)),
        css="fn-quiet",
    )
    return tag(
        "ul",
        tag("li", summary, button("dismiss", 0, t("documents_page.dismiss_all")) if len(failed) > 1 else ""),
        *rows,
        css="fn-queue",
    )


def _row(document: Document) -> list[object]:
    name = button("open", document.document_id[1:], document.source, css="fn-link fn-name")
    credit = ", ".join(str(each) for each in (document.title, document.author, document.year) if each)
    warnings = (markup.notice(told(notice.message)) for notice in document.notices)
    return [
        joined([name, tag("div", credit, css="fn-quiet"), *warnings]),
        sharing.label(document.collection),
        t(f"every_page.class_short_{document.document_class}"),
        size_of(document),
        told(document.status),
    ]


def size_of(document: Document) -> str:
    pages = [t("every_page.page_count", count=document.pages)] if document.pages else []
    return ", ".join([*pages, t("every_page.passage_count", count=document.passages)])
