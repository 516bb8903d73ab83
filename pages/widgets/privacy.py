"""Says plainly where the documents' text goes."""

from urllib.parse import urlsplit

from rag_core import Settings


def in_full(settings: Settings) -> str:
    if not settings.text_leaves_machine:
        return "No text leaves this machine."
    return (
        "Text will leave this machine: your questions, the conversation and passages of your documents "
        f"are sent to {_recipient(settings)}."
    )


def in_brief(settings: Settings) -> str:
    how = f"Written by {settings.model_name}." if settings.llm else "Answers are quoted."
    return (
        f"{how} Text is sent to {_recipient(settings)}."
        if settings.text_leaves_machine
        else f"{how} {in_full(settings)}"
    )


def _recipient(settings: Settings) -> str:
    return "Ollama's cloud" if settings.is_loopback else str(urlsplit(settings.address).hostname)
