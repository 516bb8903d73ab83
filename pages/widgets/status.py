"""Progress of the work that goes on behind the pages. Its timer also notices a change of rights or a sign-out."""

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import part
from pages.widgets.phrases import t, told
from rag_core.schemas import Progress


@st.fragment(run_every=1.5)
@part
def show() -> None:
    visit = session.current()
    if visit.rights != st.session_state.get("rights"):  # an open page must not go on showing what was withdrawn
        st.rerun()
    if progress := visit.progress:
        show_progress(progress)
    if error := visit.background_error():
        markup.show_notice(told(error), "error")


def show_progress(progress: Progress) -> None:
    share = min(1.0, progress.done / max(progress.total, 1))
    if not progress.total:
        markup.show_text(t("every_page.working_on_documents"), "fn-quiet")
        return
    with st.container(gap="xxsmall"):
        markup.show_text(told(progress), "fn-quiet")
        st.progress(share)
