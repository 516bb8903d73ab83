"""Progress of the work that goes on behind the pages."""

import streamlit as st

from pages.widgets import markup, services
from pages.widgets.clicks import part
from pages.widgets.words import t
from rag_core.schemas import Progress


@st.fragment(run_every=1.5)
@part
def show() -> None:
    background = services.current().background
    if progress := background.progress:
        show_progress(progress)
    if error := background.error:
        markup.show_notice(error, "error")


def show_progress(progress: Progress) -> None:
    share = min(1.0, progress.done / max(progress.total, 1))
    korean = {
        "reading": "파일 읽는 중",
        "downloading": "모델 내려받는 중",
        "embedding": "벡터 계산 중",
        "asking": "질문하는 중",
    }
    with st.container(gap="xxsmall"):
        markup.show_text(t(str(progress), f"{korean[progress.stage]}: {share:.0%}"), "fn-quiet")
        st.progress(share)
