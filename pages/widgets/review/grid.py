"""A saved review: its table, which fills in as it goes, and what can be done with it."""

import math

import streamlit as st

from pages.widgets import clicks, markup, session
from pages.widgets.clicks import button, download, part
from pages.widgets.markup import Html, as_written, joined, tag
from pages.widgets.phrases import language, localised, t
from pages.widgets.review import opened_cell
from pages.widgets.review.setup import document_names
from rag_core.answering.checked_questions import checked_questions
from rag_core.review.cells import Cell, cells_of
from rag_core.schemas import SavedReview
from rag_core.server import review_runs

_FORMATS = {"xlsx": "Excel", "csv": "CSV", "docx": "Word"}
_ROWS_A_PAGE = 25


def show(saved: SavedReview) -> None:
    st.button(
        t("review_page.all_reviews"), icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear
    )
    st.html(tag("h1", saved.title, css="fn-name"))
    is_at_work = saved.is_running and bool(session.reviews().missing(saved))
    with st.container(horizontal=True, vertical_alignment="center"):
        _show_editing(saved)
        for suffix, name in _FORMATS.items():
            st.html(download("review", f"{saved.review_id}.{language()}.{suffix}", name), width="content")
    if (click := clicks.listen()) and click.action == "cell" and click.detail.isdecimal():
        st.session_state["open_cell"] = f"d{click.on}", int(click.detail[:4])
    if opened := st.session_state.get("open_cell"):
        opened_cell.show(saved, *opened)
    st.fragment(part(_show_table), run_every=1 if is_at_work else None)(saved.review_id, is_at_work)


def _show_editing(saved: SavedReview) -> None:
    names = document_names()
    reviews = session.reviews()
    with (
        st.popover(t("review_page.edit"), icon=":material/edit:"),
        st.form(f"edit-{hash(saved.model_dump_json())}", border=False),
    ):
        title = st.text_input(t("review_page.title"), saved.title)
        readable = [document for document in saved.documents if document in names]
        documents = st.multiselect(t("every_page.documents"), list(names), readable, names.__getitem__)
        typed = st.text_area(t("review_page.questions"), "\n".join(saved.questions), height=220)
        if st.form_submit_button(t("every_page.save"), type="primary"):
            if questions := checked_questions(typed.splitlines()):
                reviews.edit(saved, title.strip() or saved.title, questions, documents)
                st.rerun()
            markup.show_notice(t("reviews.no_questions"), "error")
    with st.popover(t("review_page.delete"), icon=":material/delete:"):
        markup.show_text(t("review_page.delete_warning"))
        if st.button(t("review_page.delete_it"), type="primary"):
            reviews.delete(saved.review_id)
            st.query_params.clear()
            st.rerun()


def _show_table(review_id: str, was_at_work: bool) -> None:
    reviews = session.reviews()
    if not (saved := reviews.get(review_id)):
        st.rerun()
    missing = len(reviews.missing(saved))
    readable = document_names()
    documents = [document for document in saved.documents if document in readable]
    if was_at_work != bool(missing and saved.is_running):
        st.rerun()  # so that it starts or stops looking for new cells
    if missing:
        _show_progress(saved, len(documents) * len(saved.questions), missing)
    table = st.empty()
    pages = math.ceil(len(documents) / _ROWS_A_PAGE)
    page = st.pagination(pages) if pages > 1 else 1
    on_page = documents[(page - 1) * _ROWS_A_PAGE : page * _ROWS_A_PAGE]
    grid = reviews.grid(saved.model_copy(update={"documents": on_page}))
    rows = [
        [
            tag("span", row.source, css="fn-name"),
            *(_cell(cell, row.document_id, column) for column, cell in enumerate(cells_of(row, language()))),
        ]
        for row in grid.rows
    ]
    table.html(markup.table([t("reviews.document"), *grid.questions], rows, "fn-review"))


def _show_progress(saved: SavedReview, total: int, missing: int) -> None:
    if failure := review_runs.failure_of(saved.review_id):
        markup.show_notice(localised(failure), "error")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress((total - missing) / total, t("review_page.progress", done=total - missing, total=total))
        if st.button(t("chat_page.stop") if saved.is_running else t("review_page.go_on")):
            session.reviews().change(saved.review_id, is_running=not saved.is_running)
            st.rerun()
    if saved.is_running:
        review_runs.keep_running(session.visitor().name, saved.review_id)
        if review_runs.is_waiting(saved.review_id):
            markup.show_text(t("review_page.waiting"), "fn-quiet")


def _cell(cell: Cell, document_id: str, column: int) -> Html:
    status = tag("span", cell.status_in(language()), css="fn-status")
    if cell.status == "waiting":
        return tag("span", status, css="fn-quiet")
    page = f" · {t('answers.page', page=cell.page)}" if cell.page else ""
    body = [
        tag("strong", cell.answer) if cell.answer else "",
        tag("span", as_written(cell.quote), css="fn-quote") if cell.quote else "",
        tag("span", status, page, css="fn-quiet") if cell.status != "none" else "",
    ]
    return button("cell", document_id[1:], joined(body), detail=column, css=f"fn-cell fn-cell-{cell.status}")
