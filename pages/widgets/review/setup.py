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
    """Returns the name of each document, by its id. Documents with the same name have their id added."""
    scope = session.current().library.scope()
    source_counts = Counter(document.source for document in scope)
    names = {}
    for document in scope:
        document_id = f"d{document.document}"
        is_unique = source_counts[document.source] == 1
        names[document_id] = document.source if is_unique else f"{document.source} ({document_id})"
    return names


def _show_form(earlier: list[SavedReview]) -> None:
    library = session.current().library
    names = document_names()
    collections = library.collections()
    collection = (
        st.selectbox(t("every_page.collection"), collections, format_func=sharing.label)
        if len(collections) > 1
        else None
    )
    in_collection = [f"d{document.document}" for document in library.scope(collection=collection)]
    everything = t("review_page.all_documents", count=len(in_collection))
    chosen = st.multiselect(
        t("every_page.documents"), in_collection, format_func=names.__getitem__, placeholder=everything
    )
    lists = {name: (t(f"review_page.list_{name}"), questions_for(name, language())) for name in LISTS}
    lists |= {review.review_id: (review.title, review.questions) for review in earlier}

    def fill() -> None:
        if name := st.session_state["question_list"]:
            st.session_state["review_questions"] = "\n".join(lists[name][1])

    hint = t("review_page.own_questions")
    chosen_list = st.selectbox(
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
            if chosen_list and not title:
                title, _ = lists[chosen_list]
            go_to(start(typed.splitlines(), chosen or in_collection, title))
        markup.show_notice(t("reviews.no_questions"), "error")
