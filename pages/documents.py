"""Documents: add them, follow their progress, and open one."""

import streamlit as st

from pages.widgets import clicks, markup, session
from pages.widgets.documents import details, document_table, uploader
from pages.widgets.markup import tag
from pages.widgets.phrases import t


def main() -> None:
    clicks.forget_stored_ticks()
    documents = session.current().library.documents()
    if opened := next((document for document in documents if document.document_id == st.query_params.get("d")), None):
        details.show(opened)
        return
    st.title(t("every_page.documents"), anchor=False)
    uploader.show()
    outcomes = st.session_state.pop("outcomes", [])
    st.html(tag("div", *(markup.notice(message, tone) for message, tone in outcomes)))
    document_table.show()


main()
