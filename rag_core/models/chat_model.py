"""`ChatModel` wraps a language model's server: it retries, knows the context window, and strips out thinking."""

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
        """Lowers the window, once the server has shown that it holds less than was thought."""
        self._window = min(self.window, window)

    def complete(
        self,
        messages: Sequence[ChatMessage],
        max_tokens: int,
        *,
        schema: dict[str, Any] | None = None,
        on_text: OnText | None = None,
    ) -> ModelReply:
        """Asks for a reply. `on_text` gets the whole reply so far, each time it grows. Raises `ChatError`."""
        free = self.window - sum(self.count(message["content"]) for message in messages) - max_tokens
        room = max(0, min(ROOM_TO_THINK, free)) if self._thinks else 0
        request = ChatCall(messages, max_tokens + room, self.window, schema)
        received: list[str] = []
        reply = self._retrying(lambda: self._read(request, received, on_text), may_retry=lambda: not any(received))
        ran_out_while_thinking = reply.finish == "length" and (reply.is_thinking or not reply.text)
        if not ran_out_while_thinking:
            return reply
        # Thinking counts against the limit, so this model's later calls get room for it, if the window has any.
        if not self._thinks:
            self._thinks = True
            return self.complete(messages, max_tokens, schema=schema, on_text=on_text)
        if not reply.text:
            raise ChatError("rejected", say("models.only_thought"))
        return reply

    def structured(self, messages: Sequence[ChatMessage], shape: type[Shape], max_tokens: int = 200) -> Shape | None:
        """Asks for a JSON reply of this shape. Returns None if the reply is not of that shape."""
        schema = _strict(shape.model_json_schema())
        json_object = re.search(r"\{.*\}", self.complete(messages, max_tokens, schema=schema).text, re.S)
        try:
            return shape.model_validate_json(json_object[0]) if json_object else None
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
        text = ""
        prompt_tokens: int | None = None
        finish: str | None = None
        has_thought = False
        for piece in self._server.stream(request):
            received.append(piece.text)
            text += piece.text
            prompt_tokens = piece.prompt_tokens or prompt_tokens
            finish = piece.finish or finish
            has_thought |= piece.is_thinking
            if finish == "content_filter":
                raise ChatError("rejected", say("models.withheld"))
            if on_text and piece.text and (not self._thinks_first or began_by_thinking(text)):
                on_text(self._fit_to_show(without_thinking(text, is_partial=True)))
            if _ECHOES_PROMPT in without_thinking(text)[-len(piece.text) - len(_ECHOES_PROMPT) :]:
                finish = "stop"
                break
            if len(text) > _MOST_CHARACTERS:  # The server is ignoring the limit that it was given.
                finish = "length"
                break
        if finish is None:
            raise ChatError("broken", say("models.broke_off"))
        self._thinks_first = began_by_thinking(text)
        return ModelReply(
            self._fit_to_show(without_thinking(text)).rstrip(),
            prompt_tokens,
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
        except ChatError as error:  # The error is not chained, since the client's own error may hold the key.
            raise ChatError(
                error.fault,
                with_values_changed(str(error), lambda detail: self._fit_to_show(detail)[:300]),
                window=error.window,
            ) from None

    def _fit_to_show(self, text: str) -> str:
        key = self._settings.key or ""
        if len(key) >= 8:  # A shorter key is a placeholder, such as "ollama".
            text = text.replace(key, "[key]")
        return clean(text)


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    """Adapts a schema to OpenAI's strict mode: every field is required, none has a default, and no other is allowed."""
    for definition in [schema, *schema.get("$defs", {}).values()]:
        definition |= {"additionalProperties": False, "required": list(definition["properties"])}
        for field in definition["properties"].values():
            field.pop("default", None)
    return schema


def _pause(state: RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return wait_exponential(multiplier=0.5)(state) if asked is None else asked


def without_thinking(text: str, *, is_partial: bool = False) -> str:
    """Removes the thinking from a reply. With `is_partial`, it also removes a tag that has only half arrived.

    Some chat templates open the thinking block themselves, so that only its closing tag is in the reply.
    """
    text = _LONE_CLOSING.sub("", _BLOCK.sub("", text))
    return (_HALF_A_TAG.sub("", text) if is_partial else text).lstrip()


def began_by_thinking(text: str) -> bool:
    return _LONE_CLOSING.search(_BLOCK.sub("", text)) is not None
