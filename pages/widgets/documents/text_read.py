"""The text that was read from a document: passage by passage, or each page beside its picture."""

import math

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import Click, button
from pages.widgets.evidence_html import page_html
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passage_html import passage_text
from pages.widgets.phrases import localised, t
from rag_core.errors import FootnoteError
from rag_core.schemas import Document, Passage, ReadingReport
from rag_core.text.normalising import fold

_PAGE_SIZE = 20
_MOST_HEADINGS = 3000


def show(document: Document, click: Click | None) -> None:
    hint = t("documents_page.find_in_text")
    typed = st.text_input(
        hint, placeholder=hint, icon=":material/search:", label_visibility="collapsed", key="find_text"
    )
    wanted = fold(typed).strip()
    passages = session.current().library.passages(document.document_id)
    start = None if wanted else _chosen_in_outline(document, passages, click)
    evidence = session.current().library.evidence(passages[0].passage_id) if passages and not wanted else None
    if evidence and evidence.pages:
        _show_page(document, passages, evidence.pages)
        return
    passages = passages[passages.index(start) :] if start else passages
    matching = [passage for passage in passages if not wanted or wanted in fold(f"{passage.heading} {passage.text}")]
    pages = math.ceil(len(matching) / _PAGE_SIZE)
    page = st.pagination(pages, key=f"from_{start.passage_id if start else wanted}") if pages > 1 else 1
    cards = [_card(passage) for passage in matching[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]]
    st.html(joined(cards) or tag("div", t("documents_page.no_passage_matches"), css="fn-quiet"))


def _chosen_in_outline(document: Document, passages: list[Passage], click: Click | None) -> Passage | None:
    """Shows the outline, and returns the first passage under the heading that was clicked."""
    key = f"heading_of_{document.document_id}"
    if click and click.action == "jump":
        st.session_state[key] = click.detail
        if page := next((passage.page for passage in passages if passage.passage_id == click.detail), None):
            st.session_state[f"page_of_{document.document_id}"] = page
    chosen = next((passage for passage in passages if passage.passage_id == st.session_state.get(key)), None)
    entries: list[Html] = []
    above: list[str] = []
    for passage in passages:
        path = passage.heading.split(" > ") if passage.heading else []
        for level, title in enumerate(path):
            if path[: level + 1] != above[: level + 1]:
                link = button("jump", 0, title, detail=passage.passage_id, css="fn-link")
                page_number = tag("span", passage.page or "", css="fn-quiet")
                css = "fn-current" if passage is chosen else ""
                entries.append(tag("li", link, page_number, css=css, style=f"padding-left:{level + 0.4}rem"))
        above = path
    if len(entries) > 1:
        with st.expander(t("documents_page.outline"), expanded=True, icon=":material/toc:"):
            st.html(tag("ul", *entries[:_MOST_HEADINGS], css="fn-outline"))
    return chosen


def _show_page(document: Document, passages: list[Passage], pages: int) -> None:
    """Shows one page's picture beside its text, starting at the first page that is unread or in doubt."""
    shared = session.current()
    report = document.report or ReadingReport()
    doubtful = [doubt.page for doubt in report.doubts if doubt.page]
    key = f"page_of_{document.document_id}"
    st.session_state.setdefault(key, min([*report.unread, *doubtful], default=1))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = t("documents_page.page_of", pages=pages)
        page = st.number_input(label, 1, pages, key=key, width=160)
        may_write = shared.rights.may_write(document.collection)
        is_pressed = may_write and st.button(t("documents_page.read_by_ocr"), icon=":material/document_scanner:")
    try:
        if is_pressed:
            shared.library.read_again(document.document_id, by_ocr=[*report.by_ocr, page])
            shared.wake()
            st.rerun()
        picture = page_html(shared.library.page_image(passages[0].passage_id, page), page)
    except FootnoteError as error:
        picture = markup.notice(localised(error), "error")
    doubts = (markup.notice(localised(warning.message)) for warning in report.warnings({page}))
    text = joined(_card(passage) for passage in passages if passage.page == page)
    beside = tag("div", *doubts, text or tag("div", t("documents_page.nothing_on_page"), css="fn-quiet"))
    st.html(tag("div", picture, beside, css="fn-beside"))


def _card(passage: Passage) -> Html:
    facts = [
        passage.passage_id,
        t("answers.page", page=passage.page) if passage.page else "",
        "OCR" if passage.by_ocr else "",
        passage.heading,
    ]
    return tag(
        "article",
        tag("div", " · ".join(filter(None, facts)), css="fn-quiet"),
        passage_text(passage.text, []),
        css="fn-passage",
    )
