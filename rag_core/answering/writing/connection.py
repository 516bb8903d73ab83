"""Tries a language model's settings before they are relied on."""

from rag_core.errors import ChatError
from rag_core.messages import joined, say
from rag_core.models.backends.ollama import recipient
from rag_core.models.chat_model import ChatModel
from rag_core.settings import Settings


def try_connection(settings: Settings) -> tuple[bool, str]:
    """Whether the model replied, and a sentence that says how it went. No text from a document is sent."""
    model = ChatModel(settings.model_copy(update={"llm_retries": 0}))
    try:
        reply = model.complete([{"role": "user", "content": "Reply with the word OK."}], max_tokens=200)
    except ChatError as error:
        return False, say("models.not_usable", cause=error)
    if not reply.text.strip():
        return False, say("models.not_usable", cause=say("models.reply_empty"))
    away = say("models.text_sent", host=host) if (host := recipient(settings)) else ""
    return True, joined([say("models.replied", window=model.window), away])
