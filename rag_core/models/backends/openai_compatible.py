"""Talks to OpenAI, and to any server that speaks its API, through langchain-openai."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import openai
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from langsmith import tracing_context
from pydantic import SecretStr

from rag_core.errors import ChatError, cause_of
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import (
    ROOM_TO_THINK,
    Abilities,
    ChatCall,
    ChatMessage,
    ModelReply,
    ToolRequest,
    refusal,
)
from rag_core.models.backends.model_lists import listed_abilities
from rag_core.settings import PROVIDER_URLS, Settings

_OPENAI_REASONING = re.compile(r"(?:^|/)(?:o\d|gpt-[5-9](?!.*chat))")
_OPTIONAL = ("temperature", "max_completion_tokens", "max_tokens", "stream_options", "response_format")
_WINDOW_OF_A_NEW_MODEL = 128_000


class _ChatWithExtras(ChatOpenAI):
    """Keeps the fields that `ChatOpenAI` drops: a refusal, the model's thinking, and the signatures on that thinking.

    Gemini, OpenRouter and DeepSeek refuse the result of a tool unless they get these back with the call.
    """

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict[str, Any], default_chunk_class: type, base_generation_info: dict[str, Any] | None
    ) -> ChatGenerationChunk | None:
        choices = chunk.get("choices") or [{}]
        delta = choices[0].get("delta") or {}
        converted = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if converted:
            converted.message.additional_kwargs["deltas"] = [delta]
        return converted

    def _get_request_payload(self, input_: Any, *, stop: list[str] | None = None, **kwargs: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        for message, sent in zip(input_, payload["messages"], strict=True):
            echo = dict(message.additional_kwargs.get("echo", {}))
            signatures = echo.pop("signatures", {})
            sent.update(echo)
            for call in sent.get("tool_calls", []):
                if call["id"] in signatures:
                    call["extra_content"] = signatures[call["id"]]
        return payload


class OpenAICompatible:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_openai = settings.address == PROVIDER_URLS["openai"]
        reasons = bool(_OPENAI_REASONING.search(settings.model_name))
        # These models count their hidden thinking against the limit on the reply.
        self._thinks_unseen = reasons or settings.provider == "gemini" or "gemini" in settings.model_name
        # OpenAI's reasoning models refuse `max_tokens` and a temperature; Ollama ignores `max_completion_tokens`.
        has_new_limit = self._is_openai or reasons or settings.provider == "azure"
        self._left_out = {"max_tokens" if has_new_limit else "max_completion_tokens"}
        if reasons:
            self._left_out.add("temperature")
        self._model = _ChatWithExtras(
            model=settings.model_name,
            base_url=settings.address,
            api_key=SecretStr(settings.key or "none"),  # Without a key, the client would send OPENAI_API_KEY.
            timeout=settings.llm_timeout,
            max_retries=0,  # The client would retry a spent quota.
            use_responses_api=False,
            stream_usage=False,  # It is asked for below, where it can be left out for a server that refuses it.
            openai_proxy=None,
            http_client=openai.DefaultHttpxClient(
                trust_env=not settings.is_loopback,
                follow_redirects=False,
                event_hooks={"request": [] if self._is_openai else [self._keep_own_headers]},
            ),
        )

    def _keep_own_headers(self, request: Any) -> None:
        """Removes what the client adds from the environment: the organisation, project and OPENAI_CUSTOM_HEADERS."""
        ambient = {
            line.partition(":")[0].strip().lower() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n")
        }
        for name in {"openai-organization", "openai-project", *ambient} & set(request.headers):
            del request.headers[name]
        request.headers.update(
            {"Authorization": f"Bearer {self._settings.key or 'none'}", "Content-Type": "application/json"}
        )

    def abilities(self) -> Abilities | None:
        window = self._settings.llm_window
        if self._is_openai or self._settings.provider == "azure":  # A deployment is usually named after its model.
            profile = self._model.profile or {}
            window = window or profile.get("max_input_tokens") or _WINDOW_OF_A_NEW_MODEL
            return Abilities(window, profile.get("tool_calling", True), profile.get("image_inputs", False))
        listed = listed_abilities(self._settings)
        return replace(listed or Abilities(window), window=window) if window else listed

    def stream(self, request: ChatCall) -> Iterator[ModelReply]:
        try:
            yield from self._adapting(request)
        except openai.APIStatusError as error:
            raise refusal(error.status_code, error.response.text, error.response.headers) from error
        except Exception as error:  # A stream that breaks raises whatever the HTTP library or the parser does.
            kinds = " ".join(type(cause).__name__ for cause in _causes(error))
            if "Timeout" in kinds:
                raise ChatError("timeout", say("models.silent", seconds=self._settings.llm_timeout)) from error
            if "ConnectError" in kinds:
                raise ChatError("unreachable", say("models.unreachable", address=self._settings.address)) from error
            as_refusal = refusal(400, str(error), {})
            if as_refusal.fault == "overflow":
                raise as_refusal from error
            raise ChatError("broken", say("models.broke_off_because", cause=cause_of(error))) from error

    def _adapting(self, request: ChatCall) -> Iterator[ModelReply]:
        """Streams the reply. If the server refuses an optional parameter by name, it is left out from then on."""
        for _ in _OPTIONAL:
            try:
                yield from self._pieces(request)
                return
            except openai.APIStatusError as error:
                body = error.response.text
                named = [name for name in _OPTIONAL if name in body and name not in self._left_out]
                if error.status_code not in (400, 422) or not named or refusal(400, body, {}).fault == "overflow":
                    raise
                self._left_out.add(named[0])
                if named[0] == "max_tokens":
                    self._left_out.discard("max_completion_tokens")
        yield from self._pieces(request)

    def _pieces(self, request: ChatCall) -> Iterator[ModelReply]:
        options: dict[str, Any] = {"extra_body": self._parameters(request)}
        if request.tools:
            options["tools"] = list(request.tools)
            if not request.may_call_tools:
                options["tool_choice"] = "none"
        with_calls = AIMessageChunk(content="")
        deltas: list[dict[str, Any]] = []
        chunks: Any = self._model.stream(list(map(_as_langchain, request.messages)), **options)
        with closing(chunks):
            while chunk := _next_untraced(chunks):
                [delta] = chunk.additional_kwargs.get("deltas", [{}])
                deltas.append(delta)
                if pieces_of_calls := getattr(chunk, "tool_call_chunks", []):
                    with_calls += AIMessageChunk(content="", tool_call_chunks=pieces_of_calls)
                usage = getattr(chunk, "usage_metadata", None) or {}
                yield ModelReply(
                    text=chunk.text,
                    prompt_tokens=usage.get("input_tokens"),
                    reply_tokens=usage.get("output_tokens"),
                    finish="content_filter" if delta.get("refusal") else chunk.response_metadata.get("finish_reason"),
                    is_thinking=bool(delta.get("reasoning_content") or delta.get("reasoning")),
                )
        if calls := _calls_in(with_calls):
            yield ModelReply(calls=calls, echo=_echo_of(deltas))

    def _parameters(self, request: ChatCall) -> dict[str, Any]:
        """Gives the parameters that some servers refuse. LangChain would rename or act on them if it were told."""
        max_tokens = request.max_tokens + (ROOM_TO_THINK if self._thinks_unseen else 0)
        parameters: dict[str, Any] = {
            "temperature": request.temperature,
            "max_tokens": max_tokens,
            "max_completion_tokens": max_tokens,
            "stream_options": {"include_usage": True},
        }
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {name: value for name, value in parameters.items() if name not in self._left_out}


def _next_untraced(chunks: Iterator[BaseMessage]) -> BaseMessage | None:
    """LangChain sends the prompt to LangSmith if the environment asks it to, and the prompt holds the documents."""
    with tracing_context(enabled=False):
        return next(chunks, None)


def _as_langchain(message: ChatMessage) -> BaseMessage:
    text = message["content"]
    if message["role"] == "system":
        return SystemMessage(text)
    if message["role"] == "tool":
        return ToolMessage(text, tool_call_id=message["answers"].id)
    if message["role"] == "assistant":
        reply = message.get("reply", ModelReply())
        calls = [{"id": call.id, "name": call.name, "args": call.arguments or {}} for call in reply.calls]
        return AIMessage(text, tool_calls=calls, additional_kwargs={"echo": reply.echo})
    parts: list[str | dict[str, Any]] = [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{b64encode(picture).decode()}"}}
        for picture in message.get("pictures", [])
    ]
    return HumanMessage([{"type": "text", "text": text}, *parts] if parts else text)


def _calls_in(message: AIMessageChunk) -> tuple[ToolRequest, ...]:
    calls = [(call["id"], call["name"], call["args"]) for call in message.tool_calls]
    unreadable = [(call["id"], call["name"] or "", None) for call in message.invalid_tool_calls]
    return tuple(
        ToolRequest(call_id or f"call{n}", name, arguments)
        for n, (call_id, name, arguments) in enumerate([*calls, *unreadable])
    )


def _echo_of(deltas: list[dict[str, Any]]) -> dict[str, Any]:
    calls = [call for delta in deltas for call in delta.get("tool_calls") or []]
    echo = {
        "signatures": {call.get("id"): call["extra_content"] for call in calls if call.get("extra_content")},
        "reasoning_details": [detail for delta in deltas for detail in delta.get("reasoning_details") or []],
        "reasoning_content": "".join(delta.get("reasoning_content") or "" for delta in deltas),
    }
    return {name: value for name, value in echo.items() if value}


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__
