"""`ChatModel` wraps a language model's server: it retries, knows what the model can do, and strips out thinking."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential

from rag_core.errors import ChatError
from rag_core.messages import say, with_values_changed
from rag_core.models.backends.chat_protocol import (
    CAUTIOUS_WINDOW,
    ROOM_TO_THINK,
    Abilities,
    ChatCall,
    ChatMessage,
    ModelReply,
    Server,
)
from rag_core.models.token_counts import estimate, exact_counter, usual
from rag_core.settings import Settings
from rag_core.text.normalising import clean

T = TypeVar("T")
OnText = Callable[[str], None]

_WORTH_RETRYING = ("busy", "server", "broken")
_ABOUT_TOOLS = re.compile(
    r"(?=.*(?:\btool|function.call))(?=.*(?:support|enable|requires|unknown|unrecogni|not (?:allowed|permitted)))",
    re.I | re.S,
)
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
        self._abilities: Abilities | None = None
        # A model on this machine must work offline, so no vocabulary is downloaded for it, whatever it is called.
        self._may_download = not settings.is_loopback
        self._refused_tools = False
        self._thinks_first = False
        self._thinks = False

    @property
    def abilities(self) -> Abilities:
        """Asks the server, until it has answered once. Raises `ChatError`."""
        if self._abilities is None:
            self._abilities = self._retrying(self._server.abilities)
        return self._abilities or Abilities(CAUTIOUS_WINDOW)

    @property
    def window(self) -> int:
        return self.abilities.window

    @property
    def calls_tools(self) -> bool:
        """Says whether the model is offered tools. If not, it gets a short prompt and asks for searches in text."""
        if self._refused_tools:
            return False
        if self._settings.llm_tools is not None:
            return self._settings.llm_tools
        return self.abilities.has_tools and not self.abilities.is_small

    def count(self, text: str) -> int:
        if self._may_download and (exact := exact_counter(self._settings.model_name)):
            return exact(text)
        return estimate(text) if self._abilities is None or self._abilities.is_small else usual(text)

    def narrow(self, window: int) -> None:
        """Lowers the window, once the server has shown that it holds less than was thought."""
        self._abilities = replace(self.abilities, window=min(self.window, window))

    def complete(
        self,
        messages: Sequence[ChatMessage],
        max_tokens: int,
        *,
        schema: dict[str, Any] | None = None,
        tools: Sequence[dict[str, Any]] = (),
        may_call_tools: bool = True,
        on_text: OnText | None = None,
    ) -> ModelReply:
        """Asks for a reply. `on_text` gets the whole reply so far, each time it grows. Raises `ChatError`."""
        free = self.window - sum(self.count(message["content"]) for message in messages) - max_tokens
        room = max(0, min(ROOM_TO_THINK, free)) if self._thinks else 0
        temperature = 0 if schema else self._settings.temperature
        request = ChatCall(messages, max_tokens + room, self.window, schema, tools, may_call_tools, temperature)
        received: list[str] = []
        reply = self._retrying(lambda: self._ask(request, received, on_text), may_retry=lambda: not any(received))
        ran_out_while_thinking = reply.finish == "length" and (reply.is_thinking or not reply.text)
        if not ran_out_while_thinking:
            return reply
        # Thinking counts against the limit, so this model's later calls get room for it, if the window has any.
        if not self._thinks:
            self._thinks = True
            return self.complete(
                messages, max_tokens, schema=schema, tools=tools, may_call_tools=may_call_tools, on_text=on_text
            )
        if not reply.text:
            raise ChatError("rejected", say("models.only_thought"))
        return reply

    @cached_property
    def _server(self) -> Server:
        if self._settings.provider == "ollama":
            from rag_core.models.backends.ollama import Ollama

            return Ollama(self._settings)
        from rag_core.models.backends.openai_compatible import OpenAICompatible

        return OpenAICompatible(self._settings)

    def _ask(self, request: ChatCall, received: list[str], on_text: OnText | None) -> ModelReply:
        """A server that has no tool calling says so only by refusing a request that offers tools."""
        try:
            return self._read(request, received, on_text)
        except ChatError as error:
            is_first_offer = request.tools and all(message["role"] != "tool" for message in request.messages)
            if is_first_offer and error.fault in ("rejected", "server") and _ABOUT_TOOLS.match(str(error)):
                self._refused_tools = True
                raise ChatError("no_tools", str(error)) from error
            raise

    def _read(self, request: ChatCall, received: list[str], on_text: OnText | None) -> ModelReply:
        text = ""
        reply = ModelReply()
        finish: str | None = None
        for piece in self._server.stream(request):
            received.append(piece.text)
            text += piece.text
            reply = _with_piece(reply, piece)
            finish = piece.finish or finish
            if finish and finish.startswith("content_filter"):  # Gemini adds its reason, such as RECITATION.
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
        return replace(
            reply,
            text=self._fit_to_show(without_thinking(text)).rstrip(),
            finish=finish,
            is_thinking=reply.is_thinking or without_thinking(text) != text.lstrip(),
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


def _with_piece(reply: ModelReply, piece: ModelReply) -> ModelReply:
    """Adds all that a piece brings, apart from its text."""
    return ModelReply(
        prompt_tokens=piece.prompt_tokens or reply.prompt_tokens,
        reply_tokens=piece.reply_tokens or reply.reply_tokens,
        is_thinking=piece.is_thinking or reply.is_thinking,
        calls=reply.calls + piece.calls,
        echo=piece.echo or reply.echo,
    )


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
