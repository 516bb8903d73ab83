"""Talks to OpenAI, and to any server that speaks its API, through langchain-openai."""

import os
import re
from collections.abc import Iterator
from operator import methodcaller
from typing import Any

import openai
from langchain.chat_models import init_chat_model

from rag_core.errors import ChatError, cause_of
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import CAUTIOUS_WINDOW, ROOM_TO_THINK, ChatCall, ModelReply, refusal
from rag_core.settings import PROVIDER_URLS, Settings

_REASONING_MODEL = re.compile(r"(?:^|/)(?:o\d|gpt-[5-9](?!.*chat))")
_OPTIONAL = ("temperature", "max_completion_tokens", "max_tokens", "stream_options", "response_format")


class OpenAICompatible:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._is_openai = settings.address == PROVIDER_URLS["openai"]
        self._reasons = bool(_REASONING_MODEL.search(settings.model_name))
        # OpenAI's reasoning models refuse `max_tokens` and a temperature; Ollama ignores `max_completion_tokens`.
        self._left_out = {"max_tokens" if self._is_openai or self._reasons else "max_completion_tokens"}
        if self._reasons:
            self._left_out.add("temperature")
        self._model: Any = init_chat_model(
            settings.model_name,
            model_provider="openai",
            base_url=settings.address,
            api_key=settings.key or "none",  # Without a key, the client would send OPENAI_API_KEY.
            timeout=settings.llm_timeout,
            max_retries=0,  # The client would retry a spent quota.
            use_responses_api=False,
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

    def window(self) -> int | None:
        if self._settings.llm_window:
            return self._settings.llm_window
        if self._is_openai:
            return int((self._model.profile or {}).get("max_input_tokens") or 16_000)
        try:
            models = self._model.root_client.models.list(timeout=5).data
            # llama.cpp serves its one model under any name.
            matching = [model for model in models if model.id == self._settings.model_name or len(models) == 1]
            for listed in matching:
                facts = listed.model_dump()
                stated = (
                    facts.get("max_model_len") or facts.get("context_length") or (facts.get("meta") or {}).get("n_ctx")
                )
                if stated:
                    return int(stated)
        except (openai.APIConnectionError, openai.InternalServerError, openai.RateLimitError):
            return None
        except (openai.OpenAIError, ValueError, TypeError, AttributeError):  # The server has no list of models.
            pass
        return CAUTIOUS_WINDOW

    def stream(self, request: ChatCall) -> Iterator[ModelReply]:
        try:
            yield from self._adapting(request)
        except openai.APIStatusError as error:
            raise refusal(error.status_code, error.response.text, error.response.headers) from error
        except Exception as error:  # A stream that breaks raises whatever the HTTP library or the parser does.
            if any("Timeout" in type(exception).__name__ for exception in (error, error.__cause__)):
                raise ChatError("timeout", say("models.silent", seconds=self._settings.llm_timeout)) from error
            if "Connect" in type(error.__cause__).__name__:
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
        max_tokens = request.max_tokens + (ROOM_TO_THINK if self._reasons else 0)
        body: dict[str, Any] = {
            "temperature": self._settings.temperature,
            "max_tokens": max_tokens,
            "max_completion_tokens": max_tokens,
        }
        if request.schema:
            schema = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        body |= {"stream_options": {"include_usage": True}}
        parameters = {name: value for name, value in body.items() if name not in self._left_out}
        # The OpenAI client is called directly, because LangChain's chunks drop a refusal and separate thinking.
        create = self._model.root_client.chat.completions.create
        with create(
            model=self._settings.model_name, messages=request.messages, stream=True, extra_body=parameters
        ) as chunks:
            for chunk in map(methodcaller("model_dump", warnings=False), chunks):
                choice: dict[str, Any] = next(iter(chunk.get("choices") or []), {})
                delta = choice.get("delta") or {}
                prompt_tokens = (chunk.get("usage") or {}).get("prompt_tokens")
                finish = "content_filter" if delta.get("refusal") else choice.get("finish_reason")
                is_thinking = bool(delta.get("reasoning_content") or delta.get("reasoning"))
                yield ModelReply(_text(delta.get("content")), prompt_tokens, finish, is_thinking)


def _text(content: str | list[dict[str, Any]] | None) -> str:
    """Returns the content as one string. Mistral's reasoning models send a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""
