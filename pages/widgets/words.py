"""The interface's language. Each phrase is given in both, where it is used."""

import streamlit as st

from rag_core.schemas import DocumentClass

LANGUAGES = {"en": "English", "ko": "한국어"}
LANGUAGE_COOKIE = "footnote_language"


def language() -> str:
    """The one chosen here before, else the browser's."""
    if "language" not in st.session_state:
        known = st.context.cookies.get(LANGUAGE_COOKIE) or str(st.context.locale)[:2]
        st.session_state["language"] = known if known in LANGUAGES else "en"
    return str(st.session_state["language"])


def t(english: str, korean: str) -> str:
    return korean if language() == "ko" else english


def counted(count: int, noun: str, korean: str) -> str:
    return t(f"{count:,} {noun}{'s' * (count != 1)}", korean.format(f"{count:,}"))


def class_names() -> dict[DocumentClass, str]:
    return {
        "about": t("About: someone else's account", "관련 자료: 다른 사람이 쓴 글"),
        "primary": t("Primary: the subject's own words", "원문: 본인이 쓴 글"),
        "trace": t("Trace: a draft or note", "흔적: 초고나 메모"),
        "library": t("Library: a work the subject owned or read", "장서: 본인이 소장하거나 읽은 자료"),
    }
