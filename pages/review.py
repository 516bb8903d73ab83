"""Review: one table of answers over many documents, and what changed between two."""

import streamlit as st

from pages.widgets import session
from pages.widgets.phrases import t
from pages.widgets.review import compare, grid, setup

saved = session.reviews().get(st.query_params.get("r", ""))
if saved:
    grid.show(saved)
else:
    st.title(t("reviews.review"), anchor=False)
    views = {"questions": t("review_page.many_documents"), "compare": t("review_page.compare")}
    view = st.segmented_control(
        t("reviews.review"),
        list(views),
        default="compare" if "new" in st.query_params else "questions",
        required=True,
        format_func=views.__getitem__,
        label_visibility="collapsed",
        key="review_view",
    )
    if view == "compare":
        compare.show()
    else:
        setup.show()
