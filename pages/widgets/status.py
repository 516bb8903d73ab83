"""Progress of the work that goes on behind the pages. Its timer also notices a change of rights or a sign-out."""

import streamlit as st

from pages.widgets import markup, services
from pages.widgets.clicks import part
from pages.widgets.words import t
from rag_core.schemas import Progress


@st.fragment(run_every=1.5)
@part
def show() -> None:
    visit = services.current()
    if visit.rights != st.session_state.get("rights"):  # an open page must not go on showing what was withdrawn
        st.rerun()
    if progress := visit.progress:
        show_progress(progress)
    if error := visit.background_error():
        markup.show_notice(error, "error")


def show_progress(progress: Progress) -> None:
    share = min(1.0, progress.done / max(progress.total, 1))
    korean = {
        "reading": "파일 읽는 중",
        "downloading": "모델 내려받는 중",
        "embedding": "벡터 계산 중",
        "asking": "질문하는 중",
    }
    if not progress.total:
        markup.show_text(t("Working on documents…", "문서를 처리하는 중…"), "fn-quiet")
        return
    with st.container(gap="xxsmall"):
        markup.show_text(t(str(progress), f"{korean[progress.stage]}: {share:.0%}"), "fn-quiet")
        st.progress(share)
