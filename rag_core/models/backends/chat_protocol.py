"""What the two kinds of server have in common, their ways of failing included."""

import json
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from rag_core.errors import ChatError
from rag_core.messages import say

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|maximum context|prompt is too long|input length exceeds"
    r"|input token count.{0,20} exceeds",
    re.I,
)
_ABOUT_THE_KEY = re.compile(r"key|token|credential|authenticat|unauthori[sz]ed", re.I)
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)|(?:valid|incorrect) API key", re.I)
_STATED_WINDOW = re.compile(
    r"(?:maximum context length is|\"n_ctx\":|context size \(|context length of|tokens >|tokens allowed \(?)\s*(\d+)"
)


CAUTIOUS_WINDOW = 4096
"""This is Ollama's default window, which its OpenAI-compatible API neither states nor lets us change."""
ROOM_TO_THINK = 8000
_FEWEST_PARAMETERS = 7e9
_NARROWEST_WINDOW = 8000


@dataclass(frozen=True)
class Abilities:
    window: int
    """How many tokens fit in the prompt and the reply together."""
    has_tools: bool = True
    can_see: bool = False
    parameters: float | None = None

    @property
    def is_small(self) -> bool:
        """Such a model loses its way in a long prompt, whatever its server says that it can do."""
        return self.window < _NARROWEST_WINDOW or (self.parameters or _FEWEST_PARAMETERS) < _FEWEST_PARAMETERS


@dataclass(frozen=True)
class ToolRequest:
    """A call that the model asks for."""

    id: str
    name: str
    arguments: dict[str, Any] | None
    """It is None if the model's arguments were not valid JSON."""


@dataclass(frozen=True)
class ModelReply:
    """A whole reply or, from a `Server`, the next piece of one."""

    text: str = ""
    prompt_tokens: int | None = None
    finish: str | None = None
    """Why the reply ended. `length` means that it was cut off."""
    is_thinking: bool = False
    """True if the server sent the model's thinking separately from the text."""
    reply_tokens: int | None = None
    calls: tuple[ToolRequest, ...] = ()
    echo: Mapping[str, Any] = field(default_factory=dict)
    """What the server wants sent back with the results of the calls, such as the signature of the model's thinking."""


class ChatMessage(TypedDict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    reply: NotRequired[ModelReply]
    """For the assistant, a reply that called tools."""
    answers: NotRequired[ToolRequest]
    """For a tool, the call that this is the result of."""
    pictures: NotRequired[list[bytes]]
    """For the user, JPEG files."""


@dataclass(frozen=True)
class ChatCall:
    messages: Sequence[ChatMessage]
    max_tokens: int
    window: int
    schema: dict[str, Any] | None = None
    tools: Sequence[dict[str, Any]] = ()
    """The tools, in the form of OpenAI's API."""
    may_call_tools: bool = True
    temperature: float = 0


class Server(Protocol):
    def abilities(self) -> Abilities | None:
        """Returns what the model can do, or None if the server cannot say yet."""

    def stream(self, request: ChatCall) -> Iterator[ModelReply]:
        """Yields the reply piece by piece. Raises `ChatError`."""


def refusal(status: int, body: str, headers: Mapping[str, str]) -> ChatError:
    detail = " ".join(_detail(body).split()).rstrip(".")
    # The request was refused because of its region, its model or a proxy's rule.
    if status == 403 and not _ABOUT_THE_KEY.search(body):
        return ChatError("rejected", say("models.forbidden", detail=detail))
    # Gemini's status for a bad key is 400. Such a reply often repeats part of the key, so it is not passed on.
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return ChatError("key", say("models.key_refused", status=status))
    if status == 402 or "insufficient_quota" in body:
        return ChatError("quota", say("models.quota_spent"))
    if status == 429:
        return ChatError("busy", say("models.rate_limited"), retry_after=_retry_after(headers))
    if _OVERFLOW.search(body):
        stated = _STATED_WINDOW.search(body)
        return ChatError("overflow", say("models.overflow"), window=int(stated[1]) if stated else None)
    if status >= 500 or status == 408:
        return ChatError(
            "server", say("models.server_failed", status=status, detail=detail), retry_after=_retry_after(headers)
        )
    return ChatError("rejected", say("models.rejected", status=status, detail=detail))


def _detail(body: str) -> str:
    with suppress(ValueError, AttributeError):
        parsed = json.loads(body)
        if isinstance(parsed, list) and parsed:  # Gemini wraps its error in a list.
            parsed = parsed[0]
        error = parsed.get("error", parsed)
        return str(error.get("message", error) if isinstance(error, dict) else error)
    return body


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
