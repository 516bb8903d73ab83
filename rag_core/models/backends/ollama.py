"""Uses Ollama's own API. Unlike its OpenAI-compatible one, it lets us set the window and forbid silent truncation."""

import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import httpx

from rag_core.errors import ChatError, cause_of
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import Abilities, ChatCall, ChatMessage, ModelReply, ToolRequest, refusal
from rag_core.settings import Settings

_SMALL_MODELS_WINDOW = 8192
_USUAL_WINDOW = 16_384
"""Ollama sets memory aside for the whole window, so a model's full 128,000 tokens are not asked for by default."""


class Ollama:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._think: bool | str = "low" if "gpt-oss" in settings.model_name else False
        """gpt-oss cannot stop thinking, and takes only a level."""
        self._client = httpx.Client(
            base_url=settings.address.removesuffix("/v1"),
            headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
            timeout=httpx.Timeout(settings.llm_timeout, connect=min(10, settings.llm_timeout)),
            trust_env=not settings.is_loopback,  # A proxy would take the text off this machine.
        )

    def abilities(self) -> Abilities:
        shown: dict[str, Any] = {}
        try:
            with self._post("/api/show", {}) as response:
                shown = dict(json.loads(response.read()))
        except ChatError as error:
            if error.fault != "rejected":  # The request for a reply will report what was rejected.
                raise
        facts = shown.get("model_info") or {}
        if facts.get("general.architecture") in ("gptoss", "gpt-oss"):
            self._think = "low"
        capabilities = shown.get("capabilities") or ["tools"]
        model = Abilities(
            _USUAL_WINDOW, "tools" in capabilities, "vision" in capabilities, facts.get("general.parameter_count")
        )
        wanted = self._settings.llm_window or (_SMALL_MODELS_WINDOW if model.is_small else _USUAL_WINDOW)
        context_lengths = [size for name, size in facts.items() if name.endswith(".context_length")]
        return replace(model, window=int(min([wanted, *context_lengths])))

    def remote_host(self) -> str | None:
        """Returns the host that Ollama passes this model's prompts on to, if any. A cloud model can have any name."""
        with suppress(ChatError), self._post("/api/show", {}) as response:
            address = str(json.loads(response.read()).get("remote_host") or "")
            return urlsplit(address).hostname or address or None
        return None

    def stream(self, request: ChatCall) -> Iterator[ModelReply]:
        options = {
            "num_ctx": request.window,
            "num_predict": request.max_tokens,
            "temperature": request.temperature,
        }
        body: dict[str, Any] = {
            "messages": list(map(_as_ollama, request.messages)),
            "options": options,
            "stream": True,
            "truncate": False,
            "think": self._think,
        }
        if request.schema:
            body["format"] = request.schema
        if request.tools and request.may_call_tools:
            body["tools"] = list(request.tools)
        with self._post("/api/chat", body) as response:
            for part in map(json.loads, filter(None, _lines(response))):
                if "error" in part:
                    raise refusal(500, json.dumps(part), {})
                finish = part.get("done_reason", "stop") if part.get("done") else None
                message = part.get("message", {})
                yield ModelReply(
                    text=message.get("content") or "",
                    prompt_tokens=part.get("prompt_eval_count"),
                    reply_tokens=part.get("eval_count"),
                    finish=finish,
                    is_thinking=bool(message.get("thinking")),
                    calls=tuple(
                        ToolRequest(call.get("id", ""), call["function"]["name"], call["function"].get("arguments"))
                        for call in message.get("tool_calls") or []
                    ),
                )

    @contextmanager
    def _post(self, path: str, body: dict[str, Any]) -> Iterator[httpx.Response]:
        try:
            with self._client.stream("POST", path, json=body | {"model": self._settings.model_name}) as response:
                if not response.is_success:
                    raise refusal(response.status_code, response.read().decode(errors="replace"), response.headers)
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ChatError("unreachable", say("models.unreachable", address=self._settings.address)) from error
        except httpx.TimeoutException as error:
            raise ChatError("timeout", say("models.silent", seconds=self._settings.llm_timeout)) from error
        except (httpx.HTTPError, ValueError, AttributeError, TypeError, KeyError) as error:
            raise ChatError("broken", say("models.not_ollama", cause=cause_of(error))) from error


def recipient(settings: Settings) -> str | None:
    """Names whoever gets the text beyond this machine, or returns None if nobody does.

    A server on this machine is asked, since under either API it may be an Ollama that passes prompts on.
    """
    if not settings.llm:
        return None
    if not settings.is_loopback:
        return urlsplit(settings.address).hostname
    by_name = "Ollama's cloud" if settings.text_leaves_machine else None
    return Ollama(settings.model_copy(update={"llm_timeout": 2})).remote_host() or by_name


def _as_ollama(message: ChatMessage) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message["role"], "content": message["content"]}
    if "reply" in message:
        calls = message["reply"].calls
        sent["tool_calls"] = [{"function": {"name": call.name, "arguments": call.arguments or {}}} for call in calls]
    if "answers" in message:
        sent["tool_name"] = message["answers"].name
    if "pictures" in message:
        sent["images"] = [b64encode(picture).decode() for picture in message["pictures"]]
    return sent


def _lines(response: httpx.Response) -> Iterator[str]:
    """Splits the response only at line feeds. `iter_lines` also splits at Unicode's separators, which JSON may hold."""
    rest = ""
    for text in response.iter_text():
        *lines, rest = (rest + text).split("\n")
        yield from lines
    yield rest.strip()
