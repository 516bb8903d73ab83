"""Says plainly where the documents' text goes."""

import streamlit as st

from pages.widgets.phrases import t
from rag_core import Settings
from rag_core.models.backends import ollama


def in_full(settings: Settings) -> str:
    if not (host := recipient(settings)):
        return t("every_page.text_stays")
    return t("every_page.text_leaves", host=host)


def in_brief(settings: Settings) -> str:
    name, host = settings.model_name, recipient(settings)
    how = t("every_page.written_by", name=name) if settings.llm else t("every_page.answers_are_quoted")
    sent = t("every_page.text_sent", host=host)
    return f"{how} {sent if host else in_full(settings)}"


@st.cache_data(ttl=10, show_spinner=False, hash_funcs={Settings: lambda settings: (settings.llm, settings.address)})
def recipient(settings: Settings) -> str | None:
    return ollama.recipient(settings)
