"""The language model's small tasks. Each returns None if the reply is unusable, and the caller does without it."""

from collections.abc import Sequence

from pydantic import BaseModel

from rag_core.agent import instructions
from rag_core.agent.prompts import as_messages, as_text
from rag_core.errors import ChatError
from rag_core.messages import Language, joined, say
from rag_core.models.backends.chat_protocol import ChatMessage
from rag_core.models.backends.ollama import recipient
from rag_core.models.chat_model import ChatModel
from rag_core.schemas import RouteType, Turn
from rag_core.settings import Settings
from rag_core.text.language import language_of, question_language
from rag_core.text.normalising import numbers, one_line
from rag_core.text.terms import terms

_LONGEST_REPLY = 500
_CHARACTERS_A_TURN = 400


class Routed(BaseModel):
    type: RouteType


class Rewritten(BaseModel):
    question: str


def classify(model: ChatModel, text: str) -> RouteType | None:
    routed = model.structured(_messages(instructions.CLASSIFY, text), Routed)
    return routed.type if routed else None


def standalone(model: ChatModel, question: str, history: Sequence[Turn]) -> str | None:
    """Rewrites a follow-up question so that it can be understood without the conversation.

    The rewrite is rejected if it loses a number, changes language, or keeps none of the question's terms.
    """
    recent = as_messages([turn for turn in history if turn.role != "system"][-4:])
    conversation = "\n".join(
        f"{message['role']}: {one_line(message['content'])[:_CHARACTERS_A_TURN]}" for message in recent
    )
    text = _rewritten(model, instructions.STANDALONE, f"{conversation}\n\nLast question: {question}", question)
    if not text:
        return None
    keeps_subject = not terms(question) or set(terms(question)) & set(terms(text))
    return text if keeps_subject else None


def formal(model: ChatModel, question: str) -> str | None:
    """Rewrites a question in a statute's terms. The rewrite is rejected if it loses a number or changes language."""
    return _rewritten(model, instructions.FORMAL, question, question)


def _rewritten(model: ChatModel, instruction: str, request: str, question: str) -> str | None:
    reply = model.structured(_messages(instruction, request), Rewritten)
    text = one_line(reply.question) if reply else ""
    is_faithful = numbers(question) <= numbers(text) and question_language(text) == question_language(question)
    return text if is_faithful and 0 < len(text) <= _LONGEST_REPLY and text != question else None


def small_talk(model: ChatModel, text: str, language: Language) -> str | None:
    """Replies to small talk. A reply with a new number is rejected, since it makes a claim that cannot be checked."""
    reply = _short_reply(model, instructions.SMALL_TALK, text, language)
    return None if reply and numbers(reply) - numbers(text) else reply


def general_answer(model: ChatModel, question: str, language: Language) -> str | None:
    return _short_reply(model, instructions.GENERAL_ANSWER, question, language)


def _short_reply(model: ChatModel, instruction: str, text: str, language: Language) -> str | None:
    reply = model.complete(_messages(instruction.format(language=instructions.LANGUAGE_NAMES[language]), text), 200)
    line = one_line(reply.text)
    is_usable = 0 < len(line) <= _LONGEST_REPLY and reply.finish != "length" and language_of(line) == language
    return line if is_usable else None


def _messages(system: str, text: str) -> list[ChatMessage]:
    return [ChatMessage(role="system", content=system), ChatMessage(role="user", content=as_text(text))]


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
