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
    documents = [document_id] if document_id in saved.documents else []
    rows = session.reviews().grid(saved.model_copy(update={"documents": documents})).rows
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
    def decide(new_decision: Decision | None) -> None:
        session.reviews().decide(saved, document_id, saved.questions[column], new_decision)
        _close()
        st.rerun()

    cell = cell_of(answer, decision, language())
    # A confirmation of an earlier file is spent. A correction is the person's own work, and stays until they change it.
    is_spent = decision is not None and decision.is_outdated and not decision.is_correction
    shown = cell_of(answer, None, language()) if is_spent else _placed_anew(cell, document_id)
    name = session.visitor().name
    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.html(tag("div", tag("div", source, css="fn-name"), tag("div", saved.questions[column], css="fn-text")))
        if decision:
            facts = [cell.status_in(language()), decision.by, f"{decision.at:%Y-%m-%d}", cell.answer]
            summary = " · ".join(filter(None, facts))
            markup.show_notice(summary, "warning" if decision.is_outdated or decision.asked_as else "success")
            if decision.asked_as:
                markup.show_text(t("review_page.asked_as", question=decision.asked_as), "fn-quiet")
        with st.container(height=240, border=False):
            st.html(answer_html(answer, None))
        with st.container(horizontal=True):
            keeps_correction = decision is not None and decision.is_correction
            label = t("review_page.confirm_correction" if keeps_correction else "review_page.confirm")
            if st.button(label, type="primary", icon=":material/check:"):
                decide(confirmation(shown, name))
            if decision and st.button(t("review_page.withdraw")):
                decide(None)
        with st.expander(t("review_page.correct")):
            passage = _chosen_passage(document_id, answer, shown)
            is_absent = not shown.passage_id and shown.answer == t("reviews.none")
            typed = one_line(st.text_input(t("reviews.answer"), "" if is_absent else shown.answer))
            is_same_passage = passage is not None and passage.passage_id == shown.passage_id
            if st.button(t("review_page.save_correction")):
                corrected = typed or ("" if passage else t("reviews.none"))
                decide(correction(corrected, passage, name, shown.quote if is_same_passage else ""))
    with right:
        if passage and not is_same_passage:
            _show_evidence(passage.passage_id, passage.text)
        else:
            _show_evidence(shown.passage_id, shown.quote)


def _placed_anew(cell: Cell, document_id: str) -> Cell:
    """Once the document has changed, the cell's quote is looked for in today's text, and dropped if it has gone."""
    if not (cell.decision and cell.decision.is_outdated and cell.quote):
        return cell
    for passage in session.current().library.passages(document_id):
        if cell.quote in passage.text:
            return cell._replace(passage_id=passage.passage_id, page=passage.page)
    return cell._replace(quote="", passage_id=None, page=None)


def _chosen_passage(document_id: str, answer: Answer, shown: Cell) -> Passage | None:
    library = session.current().library
    wanted = fold(st.text_input(t("documents_page.find_in_text"), key="find_for_cell")).strip()
    if wanted:
        offered = [
            passage for passage in library.passages(document_id) if wanted in fold(f"{passage.heading} {passage.text}")
        ]
    else:
        evidence = library.evidence(shown.passage_id or "")
        offered = [evidence.passage, *answer.passages] if evidence else answer.passages
    passages = {passage.passage_id: passage for passage in offered if not passage.is_result}
    passage_ids = [*list(passages)[:_MOST_OFFERED], ""]
    if len(passages) > _MOST_OFFERED:
        st.caption(t("sheets.shown", count=_MOST_OFFERED, total=len(passages)))

    def label(passage_id: str) -> str:
        return one_line(passages[passage_id].text)[:110] if passage_id else t("review_page.no_passage")

    if shown.passage_id in passage_ids:
        index = passage_ids.index(shown.passage_id or "")
    elif wanted:
        index = 0
    else:
        index = passage_ids.index("")
    return passages.get(st.selectbox(t("review_page.passage"), passage_ids, index, label))


def _show_evidence(passage_id: str | None, quote: str) -> None:
    if not (evidence := session.current().library.evidence(passage_id or "")):
        markup.show_text(t("review_page.nothing_to_show"), "fn-quiet")
        return
    start = evidence.passage.text.find(quote)
    spans = [(start, start + len(quote))] if start >= 0 else []
    body = evidence_html(evidence, quote, spans, evidence.passage.page or 1)
    st.html(
        tag("div", body, css="fn-evidence fn-in-dialog", tabindex="0", **{"data-of": f"{passage_id} {hash(quote)}"})
    )
