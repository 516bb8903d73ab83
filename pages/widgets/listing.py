"""The uploads that are on their way in, and the table of documents."""

import streamlit as st

from pages.widgets import clicks, markup, sample, services, sharing
from pages.widgets.clicks import Click, button, part
from pages.widgets.markup import Html, joined, tag
from pages.widgets.words import counted, t
from rag_core.schemas import Document, Job
from rag_core.text.normalising import fold

_PAGE_SIZE = 25
_JOBS_SHOWN = 8


@st.fragment(run_every=2)
@part
def show() -> None:
    library = services.current().library
    if click := clicks.listen():
        _act(click)
    troubles = (
        [trouble for of_folder in library.watched().values() for trouble in of_folder]
        if services.visitor().is_admin
        else []
    )
    st.html(tag("div", _queue(library.uploads.jobs()), *map(markup.notice, troubles[:_JOBS_SHOWN])))
    documents = library.documents()
    if not documents:
        st.info(
            t(
                "No documents yet. Add some above, or start with the samples.",
                "아직 문서가 없습니다. 위에서 추가하거나 예제로 시작해 보세요.",
            )
        )
        sample.offer()
        return
    left, right = st.columns([3, 2], vertical_alignment="center")
    left.subheader(counted(len(documents), "document", "문서 {}개"), anchor=False)
    hint = t("Find by name, title, author or collection", "이름, 제목, 저자, 모음으로 찾기")
    wanted = fold(
        right.text_input(hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find")
    ).split()
    found = [each for each in reversed(documents) if not wanted or _matches(each, wanted)]
    table, pages = st.empty(), -(-len(found) // _PAGE_SIZE)
    page = st.pagination(pages) if pages > 1 else 1
    header = [t("Name", "이름"), t("Collection", "모음"), t("Class", "분류"), t("Size", "분량"), t("Status", "상태")]
    rows = [_row(each) for each in found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    table.html(
        markup.table(header, rows, "fn-documents")
        if rows
        else tag("div", t("No document matches.", "일치하는 문서가 없습니다."), css="fn-quiet")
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
    shared = services.current()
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
    states = {"waiting": t("waiting", "대기 중"), "reading": t("reading…", "읽는 중…")}
    rows = [
        tag("li", tag("span", job.source), tag("span", states[job.state], css="fn-quiet"))
        for job in waiting[:_JOBS_SHOWN]
    ]
    rows += [
        tag(
            "li",
            markup.notice(
                t(
                    f"{job.source} was not added: {job.cause}.",
                    f"{job.source} 파일을 추가하지 못했습니다: {job.cause}.",
                ),
                "error",
            ),
            tag(
                "span",
                button("retry", job.job_id, t("Retry", "다시 시도")),
                button("dismiss", job.job_id, t("Dismiss", "지우기")),
                css="fn-row",
            ),
        )
        for job in failed[:_JOBS_SHOWN]
    ]
    summary = tag(
        "span",
        t(f"Waiting: {len(waiting):,}. Failed: {len(failed):,}.", f"대기 {len(waiting):,}개, 실패 {len(failed):,}개"),
        css="fn-quiet",
    )
    return tag(
        "ul",
        tag("li", summary, button("dismiss", 0, t("Dismiss all", "모두 지우기")) if len(failed) > 1 else ""),
        *rows,
        css="fn-queue",
    )


def _row(document: Document) -> list[object]:
    name = button("open", document.document_id[1:], document.source, css="fn-link fn-name")
    credit = ", ".join(str(each) for each in (document.title, document.author, document.year) if each)
    warnings = (markup.notice(notice.message) for notice in document.notices)
    return [
        joined([name, tag("div", credit, css="fn-quiet"), *warnings]),
        sharing.label(document.collection),
        document.document_class,
        size_of(document),
        status_of(document),
    ]


def size_of(document: Document) -> str:
    pages = [counted(document.pages, "page", "{}쪽")] if document.pages else []
    return ", ".join([*pages, counted(document.passages, "passage", "구절 {}개")])


def status_of(document: Document) -> str:
    return t(
        document.status, document.status.replace("ready", "준비됨").replace("searchable, vectors", "검색 가능, 벡터")
    )
