"""One passage opened beside the answer: its page with the quote highlighted, or the text around it."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import button, download
from pages.widgets.evidence_html import evidence_html
from pages.widgets.markup import Html, joined, tag
from pages.widgets.passage_html import passage_text, query_html
from pages.widgets.phrases import language, t
from rag_core.schemas import Answer, Citation, Passage


def show(exchange_id: int, answer: Answer, opened: Citation | Passage, page: int | None) -> None:
    library = session.current().library
    quote = opened.quote if isinstance(opened, Citation) else opened.text
    evidence = library.evidence(opened.passage_id)
    page = page or opened.page or 1
    with st.container(key="evidence-head", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(button("cite", exchange_id, "← ", t("chat_page.all_passages")))
            if evidence:
                st.html(download("passage", opened.passage_id, t("every_page.original")), width="content")
        st.html(
            joined([_title(opened), _pager(exchange_id, page, evidence.pages) if evidence and evidence.pages else ""])
        )
    spans = [opened.span] if isinstance(opened, Citation) else []
    result = next((passage for passage in answer.passages if passage.passage_id == opened.passage_id), None)
    if result and result.is_result:  # Only the answer keeps it.
        st.html(tag("div", query_html(result), passage_text(result.text, spans), css="fn-evidence fn-sheet"))
        return
    if evidence is None:
        gone = t("chat_page.document_removed")
        st.html(joined([markup.notice(gone), tag("div", tag("mark", quote), css="fn-text fn-evidence")]))
        return
    replaced = t("chat_page.document_replaced")
    body = evidence_html(evidence, quote, spans, page)
    right_source_button = button(
        "correct",
        exchange_id,
        t("every_page.right_source"),
        detail=opened.passage_id,
    )
    view = {"data-of": f"{opened.passage_id} {page} {hash(quote)}"}
    warning = markup.notice(replaced) if evidence.is_replaced else ""
    st.html(tag("div", warning, body, right_source_button, css="fn-evidence", **view))


def _title(opened: Citation | Passage) -> Html:
    number = tag("span", opened.n, css="fn-marker") if isinstance(opened, Citation) else ""
    place = opened.place_in(language()).removeprefix(opened.source).removeprefix(", ")
    return joined(
        [
            tag("div", number, opened.source, css="fn-name fn-of"),
            tag("div", place, markup.web_link(opened.address), css="fn-quiet"),
        ]
    )


def _pager(exchange_id: int, page: int, pages: int) -> Html:
    def link_to(target: int, label: str) -> Html:
        return button("page", exchange_id, label, detail=target, disabled="" if 1 <= target <= pages else "disabled")

    where = tag("span", t("chat_page.page_of", page=page, pages=pages), css="fn-quiet")
    return tag(
        "div",
        link_to(page - 1, t("chat_page.previous_page")),
        where,
        link_to(page + 1, t("chat_page.next_page")),
        css="fn-row fn-pager",
    )
