"""Says plainly where the documents' text goes."""

from urllib.parse import urlsplit

import streamlit as st

from pages.widgets.phrases import t
from rag_core import Settings
from rag_core.models.backends import ollama


def in_full(settings: Settings) -> str:
    """A server on this machine may be a gateway or a tunnel, and nothing that it says can prove that it is not."""
    if not settings.llm:
        return t("every_page.text_stays")
    if host := recipient(settings):
        return t("every_page.text_leaves", host=host)
    return t("every_page.text_to_local_server", address=urlsplit(settings.address).netloc.rpartition("@")[2])


def in_brief(settings: Settings) -> str:
    name, host = settings.model_name, recipient(settings)
    how = t("every_page.written_by", name=name) if settings.llm else t("every_page.answers_are_quoted")
    sent = t("every_page.text_sent", host=host)
    return f"{how} {sent if host else in_full(settings)}"


@st.cache_data(ttl=10, show_spinner=False, hash_funcs={Settings: lambda settings: (settings.llm, settings.address)})
def recipient(settings: Settings) -> str | None:
    return ollama.recipient(settings)
