"""The bin: documents whose files have gone from a watched folder."""

import streamlit as st

from pages.widgets import markup, session, sharing
from pages.widgets.phrases import t
from rag_core.library.bin import DAYS_KEPT


def show() -> None:
    library = session.current().library
    if not (binned := library.bin()):
        return
    with st.expander(t("documents_page.bin", count=len(binned)), icon=":material/delete:"):
        markup.show_text(t("documents_page.bin_hint", days=DAYS_KEPT), "fn-quiet")
        header = [t("every_page.name"), t("every_page.collection"), t("documents_page.kept_until")]
        rows = [(gone.source, sharing.label(gone.collection), f"{gone.until:%Y-%m-%d}") for gone in binned]
        st.html(markup.table(header, rows))
        # The key names what was on show, so a click never erases a document that has arrived since.
        ids = [gone.document_id for gone in binned]
        if st.button(t("documents_page.empty_bin"), key=f"empty-bin-{hash(tuple(ids))}"):
            library.empty_bin(ids)
            st.rerun()
