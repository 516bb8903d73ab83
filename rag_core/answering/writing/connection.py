"""Tries a language model's settings before they are relied on."""

from rag_core.errors import ChatError
from rag_core.models.chat import ChatModel
from rag_core.models.chat.ollama import recipient
from rag_core.settings import Settings


def try_connection(settings: Settings) -> tuple[bool, str]:
    """Whether the model replied, and a sentence that says how it went. No text from a document is sent."""
    model = ChatModel(settings.model_copy(update={"llm_retries": 0}))
    try:
        model.complete([{"role": "user", "content": "Reply with the word OK."}], max_tokens=16)
    except ChatError as error:
        return False, f"The model could not be used: {error}."
    away = f" Text is sent to {host}." if (host := recipient(settings)) else ""
    return True, f"The model replied. Prompts will be fitted to a window of {model.window:,} tokens.{away}"
