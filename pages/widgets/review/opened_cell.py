"""One cell, opened: its page with the quote highlighted, and the means to confirm or correct it."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.answer_html import answer_html
from pages.widgets.clicks import part
from pages.widgets.evidence_html import evidence_html
from pages.widgets.markup import tag
from pages.widgets.phrases import language, t
from rag_core.review.cells import Cell, cell_of, confirmation, correction
from rag_core.schemas import Answer, Decision, Passage, SavedReview
from rag_core.text.normalising import fold, one_line

_MOST_OFFERED = 30


def show(saved: SavedReview, document_id: str, column: int) -> None:
    rows = (
        session.reviews()
        .grid(saved.model_copy(update={"documents": [document_id] * (document_id in saved.documents)}))
        .rows
    )
    if rows and column < len(saved.questions) and (answer := rows[0].cells[column]):
        dialog = st.dialog(t("review_page.check_cell"), width="large", on_dismiss=_close)
        dialog(part(_show))(saved, document_id, column, rows[0].source, answer, rows[0].decisions[column])
    else:
        _close()


def _close() -> None:
    st.session_state.pop("open_cell", None)


def _show(
    saved: SavedReview, document_id: str, column: int, source: str, answer: Answer, decision: Decision | None
) -> None:
    def decide(said: Decision | None) -> None:
        session.reviews().decide(saved, document_id, saved.questions[column], said)
        _close()
        st.rerun()

    cell, found = cell_of(answer, decision, language()), cell_of(answer, None, language())
    name = session.visitor().name
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.html(tag("div", tag("div", source, css="fn-name"), tag("div", saved.questions[column], css="fn-text")))
        if decision:
            said = " · ".join(
                filter(None, [cell.status_in(language()), decision.by, f"{decision.at:%Y-%m-%d}", cell.answer])
            )
            markup.show_notice(said, "warning" if decision.is_outdated else "success")
        with st.container(height=240, border=False):
            st.html(answer_html(answer, None))
        with st.container(horizontal=True):
            if st.button(t("review_page.confirm"), type="primary", icon=":material/check:"):
                decide(confirmation(found, name))
            if decision and st.button(t("review_page.withdraw")):
                decide(None)
        with st.expander(t("review_page.correct")):
            passage = _chosen_passage(document_id, answer, found)
            typed = one_line(st.text_input(t("reviews.answer"), found.answer if found.passage_id else ""))
            is_same = passage is not None and passage.passage_id == found.passage_id
            if st.button(t("review_page.save_correction")):
                decide(correction(typed or t("reviews.none") * (not passage), passage, name, found.quote * is_same))
    with right:
        shown = found if cell.status == "outdated" else cell
        is_other = passage is not None and not is_same
        _show_evidence(
            *((passage.passage_id, passage.text) if passage and is_other else (shown.passage_id, shown.quote))
        )


def _chosen_passage(document_id: str, answer: Answer, found: Cell) -> Passage | None:
    wanted = fold(st.text_input(t("documents_page.find_in_text"), key="find_for_cell")).strip()
    every = session.current().library.passages(document_id) if wanted else answer.passages
    passages = {each.passage_id: each for each in every if wanted in fold(f"{each.heading} {each.text}")}
    names = [*list(passages)[:_MOST_OFFERED], ""]

    def label(name: str) -> str:
        return one_line(passages[name].text)[:110] if name else t("review_page.no_passage")

    usual = found.passage_id if found.passage_id in names else names[0] if wanted else ""
    return passages.get(st.selectbox(t("review_page.passage"), names, names.index(usual or ""), label))


def _show_evidence(passage_id: str | None, quote: str) -> None:
    if not (evidence := session.current().library.evidence(passage_id or "")):
        markup.show_text(t("review_page.nothing_to_show"), "fn-quiet")
        return
    start = evidence.passage.text.find(quote)
    body = evidence_html(evidence, quote, [(start, start + len(quote))] * (start >= 0), evidence.passage.page or 1)
    st.html(
        tag("div", body, css="fn-evidence fn-in-dialog", tabindex="0", **{"data-of": f"{passage_id} {hash(quote)}"})
    )
