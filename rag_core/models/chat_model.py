"""`ChatModel`: a server, with retries, a known window, and replies free of thinking."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential

from rag_core.errors import ChatError
from rag_core.messages import say, with_values_changed
from rag_core.models.backends.chat_protocol import (
    CAUTIOUS_WINDOW,
    ROOM_TO_THINK,
    ChatCall,
    ChatMessage,
    ModelReply,
    Server,
)
from rag_core.models.token_counts import counter_for
from rag_core.settings import Settings
from rag_core.text.normalising import clean

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
OnText = Callable[[str], None]

_WORTH_RETRYING = ("busy", "server", "broken")
_LONGEST_PAUSE = 30
_MOST_CHARACTERS = 200_000
_ECHOES_PROMPT = "</source>"
"""A small model that has begun to imitate the prompt's sources goes on for minutes."""
_NAME = "think|thinking|reasoning|thought"
_BLOCK = re.compile(rf"(?<!`)<({_NAME})>.*?(?:</\1>|\Z)", re.S | re.I)
_LONE_CLOSING = re.compile(rf"\A.*(?<!`)</(?:{_NAME})>", re.S | re.I)
_HALF_A_TAG = re.compile(r"</?[a-z]{0,9}\Z", re.I)


class ChatModel:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._window: int | None = None
        self._thinks_first = False
        self._thinks = False
        self.count = counter_for(settings.model_name)

    @property
    def window(self) -> int:
        if self._window is None:
            self._window = self._retrying(self._server.window)
        return self._window or CAUTIOUS_WINDOW

    def narrow(self, window: int) -> None:
        """The server has shown that it holds less than was thought."""
        self._window = min(self.window, window)

    def complete(
        self,
        messages: Sequence[ChatMessage],
        max_tokens: int,
        *,
        schema: dict[str, Any] | None = None,
        on_text: OnText | None = None,
    ) -> ModelReply:
        """`on_text` gets the whole reply so far, each time it grows. Raises `ChatError`."""
        free = self.window - sum(self.count(message["content"]) for message in messages) - max_tokens
        room = max(0, min(ROOM_TO_THINK, free)) * self._thinks
        request = ChatCall(messages, max_tokens + room, self.window, schema)
        received: list[str] = []
        reply = self._retrying(lambda: self._read(request, received, on_text), may_retry=lambda: not any(received))
        if reply.finish != "length" or not (reply.is_thinking or not reply.text):
            return reply
        # Thought counts against the limit. From now on the model gets room for it, as far as the window has any.
        if not self._thinks:
            self._thinks = True
            return self.complete(messages, max_tokens, schema=schema, on_text=on_text)
        if not reply.text:
            raise ChatError("rejected", say("models.only_thought"))
        return reply

    def structured(self, messages: Sequence[ChatMessage], shape: type[Shape], max_tokens: int = 200) -> Shape | None:
        """None if the reply is not of that shape."""
        schema = _strict(shape.model_json_schema())
        found = re.search(r"\{.*\}", self.complete(messages, max_tokens, schema=schema).text, re.S)
        try:
            return shape.model_validate_json(found[0]) if found else None
        except ValidationError:
            return None

    @cached_property
    def _server(self) -> Server:
        if self._settings.provider == "ollama":
            from rag_core.models.backends.ollama import Ollama

            return Ollama(self._settings)
        from rag_core.models.backends.openai_compatible import OpenAICompatible

        return OpenAICompatible(self._settings)

    def _read(self, request: ChatCall, received: list[str], on_text: OnText | None) -> ModelReply:
        text, used, finish, has_thought = "", None, None, False
        for piece in self._server.stream(request):
            received.append(piece.text)
            text, used, finish = text + piece.text, piece.prompt_tokens or used, piece.finish or finish
            has_thought |= piece.is_thinking
            if finish == "content_filter":
                raise ChatError("rejected", say("models.withheld"))
            if on_text and piece.text and (not self._thinks_first or began_by_thinking(text)):
                on_text(self._fit_to_show(without_thinking(text, is_partial=True)))
            if _ECHOES_PROMPT in without_thinking(text)[-len(piece.text) - len(_ECHOES_PROMPT) :]:
                finish = "stop"
                break
            if len(text) > _MOST_CHARACTERS:  # the server ignores the limit that it was given
                finish = "length"
                break
        if finish is None:
            raise ChatError("broken", say("models.broke_off"))
        self._thinks_first = began_by_thinking(text)
        return ModelReply(
            self._fit_to_show(without_thinking(text)).rstrip(),
            used,
            finish,
            has_thought or without_thinking(text) != text.lstrip(),
        )

    def _retrying(self, call: Callable[[], T], may_retry: Callable[[], bool] = lambda: True) -> T:
        def is_worth_it(error: BaseException) -> bool:
            return isinstance(error, ChatError) and error.fault in _WORTH_RETRYING and may_retry()

        def stop(state: RetryCallState) -> bool:
            return state.attempt_number > self._settings.llm_retries or state.upcoming_sleep > _LONGEST_PAUSE

        try:
            return Retrying(retry=retry_if_exception(is_worth_it), wait=_pause, stop=stop, reraise=True)(call)
        except ChatError as error:  # not chained: the client's own error may hold the key
            raise ChatError(
                error.fault,
                with_values_changed(str(error), lambda detail: self._fit_to_show(detail)[:300]),
                window=error.window,
            ) from None

    def _fit_to_show(self, text: str) -> str:
        key = self._settings.key or ""
        if len(key) >= 8:  # a shorter one is a placeholder, such as "ollama"
            text = text.replace(key, "[key]")
        return clean(text)


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    """OpenAI's strict mode wants every field required, none with a default, and no others allowed."""
    for each in [schema, *schema.get("$defs", {}).values()]:
        each |= {"additionalProperties": False, "required": list(each["properties"])}
        for field in each["properties"].values():
            field.pop("default", None)
    return schema


def _pause(state: RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return wait_exponential(multiplier=0.5)(state) if asked is None else asked


def without_thinking(text: str, *, is_partial: bool = False) -> str:
    """Some chat templates open the block themselves, so that only its closing tag is in the reply."""
    text = _LONE_CLOSING.sub("", _BLOCK.sub("", text))
    return (_HALF_A_TAG.sub("", text) if is_partial else text).lstrip()


def began_by_thinking(text: str) -> bool:
    return _LONE_CLOSING.search(_BLOCK.sub("", text)) is not None
