"""The model's small jobs. Each gives None where its reply is of no use, and the local way takes over."""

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

_LONGEST_ASIDE = 500
_TURN_SHOWN = 400


class Routed(BaseModel):
    type: RouteType


class Rewritten(BaseModel):
    question: str


def classify(model: ChatModel, text: str) -> RouteType | None:
    routed = model.structured(_messages(instructions.CLASSIFY, text), Routed)
    return routed.type if routed else None


def standalone(model: ChatModel, question: str, history: Sequence[Turn]) -> str | None:
    """Refused if it loses a number, changes language, or keeps none of the question's subject."""
    recent = as_messages([turn for turn in history if turn.role != "system"][-4:])
    talk = "\n".join(f"{message['role']}: {one_line(message['content'])[:_TURN_SHOWN]}" for message in recent)
    text = _rewritten(model, instructions.STANDALONE, f"{talk}\n\nLast question: {question}", question)
    return text if text and (not terms(question) or set(terms(question)) & set(terms(text))) else None


def formal(model: ChatModel, question: str) -> str | None:
    """Refused if it loses a number or changes language."""
    return _rewritten(model, instructions.FORMAL, question, question)


def _rewritten(model: ChatModel, instruction: str, request: str, question: str) -> str | None:
    reply = model.structured(_messages(instruction, request), Rewritten)
    text = one_line(reply.question) if reply else ""
    is_faithful = numbers(question) <= numbers(text) and question_language(text) == question_language(question)
    return text if is_faithful and 0 < len(text) <= _LONGEST_ASIDE and text != question else None


def small_talk(model: ChatModel, text: str, language: Language) -> str | None:
    """A reply with a figure in it is making a claim, which nothing here could check."""
    reply = _short_reply(model, instructions.SMALL_TALK, text, language)
    return None if reply and numbers(reply) - numbers(text) else reply


def general_answer(model: ChatModel, question: str, language: Language) -> str | None:
    return _short_reply(model, instructions.GENERAL_ANSWER, question, language)


def _short_reply(model: ChatModel, instruction: str, text: str, language: Language) -> str | None:
    reply = model.complete(_messages(instruction.format(language=instructions.LANGUAGE_NAMES[language]), text), 200)
    said = one_line(reply.text)
    return (
        said if 0 < len(said) <= _LONGEST_ASIDE and reply.finish != "length" and language_of(said) == language else None
    )


def _messages(system: str, text: str) -> list[ChatMessage]:
    return [ChatMessage(role="system", content=system), ChatMessage(role="user", content=as_text(text))]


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
