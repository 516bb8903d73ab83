"""The interface's language, and our words in it."""

import streamlit as st

from rag_core.messages import Language, has, known, say, translated
from rag_core.schemas import DOCUMENT_CLASSES, DocumentClass

LANGUAGES = {"en": "English", "ko": "한국어"}
LANGUAGE_COOKIE = "footnote_language"


def language() -> Language:
    """Returns the language that was chosen in this browser before, or else the browser's own."""
    if "language" not in st.session_state:
        st.session_state["language"] = st.context.cookies.get(LANGUAGE_COOKIE) or st.context.locale
    return known(str(st.session_state["language"]))


def t(key: str, /, **values: object) -> str:
    return say(key, language(), **values)


def localised(message: object) -> str:
    """Translates an error, a notice or a reason that `rag_core` gave in English."""
    return translated(str(message), language())


def term(name: str, kind: str = "term") -> str:
    """Returns the wording for a name in a trace. A name from another release's trace may have none."""
    key = f"inspector_page.{kind}_{name}"
    return t(key) if has(key) else name.replace("_", " ")


def class_names() -> dict[DocumentClass, str]:
    return {name: t(f"every_page.class_{name}") for name in DOCUMENT_CLASSES}
