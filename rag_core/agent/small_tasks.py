"""The two things that the language model is asked with no document in the prompt."""

from rag_core.agent import instructions
from rag_core.errors import ChatError
from rag_core.messages import joined, say
from rag_core.models.backends.chat_protocol import ChatMessage
from rag_core.models.backends.ollama import recipient
from rag_core.models.chat_model import ChatModel
from rag_core.quoting.prompt_text import as_text
from rag_core.settings import Settings
from rag_core.text.normalising import one_line

_LONGEST_REPLY = 700


def general_answer(model: ChatModel, question: str) -> str | None:
    """Gives None if the reply is empty, long or cut off."""
    instruction = ChatMessage(role="system", content=instructions.GENERAL_ANSWER)
    reply = model.complete([instruction, ChatMessage(role="user", content=as_text(question))], 300)
    line = one_line(reply.text)
    return line if 0 < len(line) <= _LONGEST_REPLY and reply.finish != "length" else None


def try_connection(settings: Settings) -> tuple[bool, str]:
    """Returns whether the model replied, and a sentence that says how it went. No text from a document is sent."""
    model = ChatModel(settings.model_copy(update={"llm_retries": 0}))
    try:
        reply = model.complete([{"role": "user", "content": "Reply with the word OK."}], max_tokens=200)
    except ChatError as error:
        return False, say("models.not_usable", cause=error)
    if not reply.text.strip():
        return False, say("models.not_usable", cause=say("models.reply_empty"))
    host = recipient(settings)
    privacy_warning = say("models.text_sent", host=host) if host else ""
    return True, joined([say("models.replied", window=model.window), privacy_warning])
