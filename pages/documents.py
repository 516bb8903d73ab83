"""Documents: add them, follow their progress, and open one."""

import streamlit as st

from pages.widgets import adding, document, listing, markup, services
from pages.widgets.words import t


def main() -> None:
    documents = services.current().library.documents()
    if opened := next((each for each in documents if each.document_id == st.query_params.get("d")), None):
        document.show(opened)
        return
    st.title(t("Documents", "문서"), anchor=False)
    if outcome := st.session_state.pop("outcome", None):
        markup.show_notice(outcome, "success")
    adding.show()
    listing.show()


main()
