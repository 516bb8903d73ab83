"""Says plainly where the documents' text goes."""

import streamlit as st

from pages.widgets.words import t
from rag_core import Settings
from rag_core.models.chat import ollama


def in_full(settings: Settings) -> str:
    if not (host := recipient(settings)):
        return t("No text leaves this machine.", "텍스트는 이 컴퓨터 밖으로 나가지 않습니다.")
    return t(
        f"Text will leave this machine: your questions, the conversation and passages of your documents are sent "
        f"to {host}.",
        f"텍스트가 이 컴퓨터 밖으로 나갑니다. 질문, 대화, 문서의 구절이 {host}(으)로 전송됩니다.",
    )


def in_brief(settings: Settings) -> str:
    name, host = settings.model_name, recipient(settings)
    how = (
        t(f"Written by {name}.", f"{name} 모델이 작성합니다.")
        if settings.llm
        else t("Answers are quoted.", "문서를 인용해 답합니다.")
    )
    sent = t(f"Text is sent to {host}.", f"텍스트가 {host}(으)로 전송됩니다.")
    return f"{how} {sent if host else in_full(settings)}"


@st.cache_data(ttl=10, show_spinner=False, hash_funcs={Settings: lambda settings: (settings.llm, settings.address)})
def recipient(settings: Settings) -> str | None:
    return ollama.recipient(settings)
