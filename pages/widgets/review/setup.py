"""Starting a review, and the list of earlier ones."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from pages.widgets import clicks, markup, sample, session, sharing
from pages.widgets.clicks import button
from pages.widgets.phrases import language, t
from rag_core.answering.checked_questions import checked_questions
from rag_core.review.question_lists import LISTS, questions_for
from rag_core.schemas import SavedReview

_LONGEST_TITLE = 80


def show() -> None:
    if (click := clicks.listen()) and click.action == "open":
        go_to(click.detail)
    if not session.current().library.scope():
        st.info(t("reviews.no_documents"))
        sample.offer()
        return
    left, right = st.columns([3, 2], gap="large")
    earlier = session.reviews().all()
    with left:
        _show_form(earlier)
    with right:
        st.subheader(t("review_page.earlier"), anchor=False)
        rows = [
            [
                button("open", 0, review.title, detail=review.review_id, css="fn-link fn-name"),
                t("review_page.size", documents=len(review.documents), questions=len(review.questions)),
            ]
            for review in earlier
        ]
        st.html(markup.table([], rows) if rows else markup.tag("div", t("review_page.none_yet"), css="fn-quiet"))


def start(questions: Sequence[str], documents: list[str], title: str = "") -> str:
    asked = checked_questions(questions)
    return session.reviews().start((title.strip() or asked[0])[:_LONGEST_TITLE], asked, documents)


def go_to(review_id: str) -> None:
    st.query_params.from_dict({"r": review_id})
    st.session_state.pop("open_cell", None)
    st.rerun()


def document_names() -> dict[str, str]:
    """By id. Namesakes are told apart by it."""
    scope = session.current().library.scope()
    uses = Counter(document.source for document in scope)
    return {
        f"d{document.document}": document.source + f" (d{document.document})" * (uses[document.source] > 1)
        for document in scope
    }


def _show_form(earlier: list[SavedReview]) -> None:
    library, names = session.current().library, document_names()
    collections = library.collections()
    collection = (
        st.selectbox(t("every_page.collection"), collections, format_func=sharing.label)
        if len(collections) > 1
        else None
    )
    within = [f"d{document.document}" for document in library.scope(collection=collection)]
    everything = t("review_page.all_documents", count=len(within))
    chosen = st.multiselect(t("every_page.documents"), within, format_func=names.__getitem__, placeholder=everything)
    lists = {name: (t(f"review_page.list_{name}"), questions_for(name, language())) for name in LISTS}
    lists |= {review.review_id: (review.title, review.questions) for review in earlier}

    def fill() -> None:
        if name := st.session_state["question_list"]:
            st.session_state["review_questions"] = "\n".join(lists[name][1])

    hint = t("review_page.own_questions")
    listed = st.selectbox(
        t("review_page.start_from"),
        lists,
        None,
        lambda name: lists[name][0],
        "question_list",
        on_change=fill,
        placeholder=hint,
    )
    typed = st.text_area(t("review_page.questions"), height=240, key="review_questions")
    title = st.text_input(t("review_page.title"))
    if st.button(t("review_page.start"), type="primary"):
        if typed.strip():
            go_to(start(typed.splitlines(), chosen or within, title or (lists[listed][0] if listed else "")))
        markup.show_notice(t("reviews.no_questions"), "error")
