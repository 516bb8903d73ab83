"""Progress of the work that goes on behind the pages."""

import streamlit as st

from pages.widgets import markup
from pages.widgets.services import Services
from rag_core.schemas import Progress


@st.fragment(run_every=1.5)
def show(services: Services) -> None:
    if progress := services.background.progress:
        show_progress(progress)
    if error := services.background.error:
        markup.show_notice(error, "error")


def show_progress(progress: Progress) -> None:
    with st.container(gap="xxsmall"):
        markup.show_text(str(progress), "fn-quiet")
        st.progress(min(1.0, progress.done / max(progress.total, 1)))
