"""What the sidebar says of background work, and of where text goes."""

from urllib.parse import urlsplit

import streamlit as st

from pages.widgets import markup, session
from pages.widgets.clicks import part
from pages.widgets.phrases import localised, t
from rag_core import Settings
from rag_core.models.backends import ollama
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
        markup.show_notice(localised(error), "error")


def show_progress(progress: Progress) -> None:
    share = min(1.0, progress.done / max(progress.total, 1))
    if not progress.total:
        markup.show_text(t("every_page.working_on_documents"), "fn-quiet")
        return
    with st.container(gap="xxsmall"):
        markup.show_text(localised(progress), "fn-quiet")
        st.progress(share)


def in_full(settings: Settings) -> str:
    """Says where the documents' text goes.

    Even a server on this machine is named. It may be a gateway or a tunnel, and nothing that it says can prove that
    it is not.
    """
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
