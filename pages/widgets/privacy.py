"""Says plainly where the documents' text goes."""

from urllib.parse import urlsplit

from pages.widgets.words import t
from rag_core import Settings


def in_full(settings: Settings) -> str:
    if not settings.text_leaves_machine:
        return t("No text leaves this machine.", "텍스트는 이 컴퓨터 밖으로 나가지 않습니다.")
    return t(
        f"Text will leave this machine: your questions, the conversation and passages of your documents are sent "
        f"to {_recipient(settings)}.",
        f"텍스트가 이 컴퓨터 밖으로 나갑니다. 질문, 대화, 문서의 구절이 {_recipient(settings)}(으)로 전송됩니다.",
    )


def in_brief(settings: Settings) -> str:
    name = settings.model_name
    how = (
        t(f"Written by {name}.", f"{name} 모델이 작성합니다.")
        if settings.llm
        else t("Answers are quoted.", "문서를 인용해 답합니다.")
    )
    sent = t(f"Text is sent to {_recipient(settings)}.", f"텍스트가 {_recipient(settings)}(으)로 전송됩니다.")
    return f"{how} {sent if settings.text_leaves_machine else in_full(settings)}"


def _recipient(settings: Settings) -> str:
    return "Ollama's cloud" if settings.is_loopback else str(urlsplit(settings.address).hostname)
