"""Asks an OpenAI-compatible server which models it has, and what one of them can do. No two say it the same way."""

from typing import Any

import httpx

from rag_core.errors import ChatError
from rag_core.messages import say
from rag_core.models.backends.chat_protocol import CAUTIOUS_WINDOW, Abilities, refusal
from rag_core.settings import Settings

_USUAL_WINDOWS = {"anthropic": 200_000, "gemini": 1_000_000, "azure": 128_000, "openrouter": 128_000}
"""These stand in where a provider's list does not give the window. A prompt that overflows corrects them."""
_WINDOW_FIELDS = ("loaded_context_length", "max_model_len", "context_length", "context_window", "max_input_tokens")
_NOT_FOR_CHAT = ("embed", "tts", "whisper", "transcribe", "audio", "realtime", "moderation", "dall-e", "image", "veo")

Listed = dict[str, Any]


def model_names(settings: Settings) -> list[str]:
    """Lists the server's chat models. Raises `ChatError`."""
    names = (_name_of(model) for model in _listed(settings, _list_address(settings)))
    return sorted(name for name in names if not any(word in name.lower() for word in _NOT_FOR_CHAT))


def listed_abilities(settings: Settings) -> Abilities | None:
    """Returns None if the server is down for now."""
    try:
        facts = _entry(settings, _list_address(settings))
        if facts.get("owned_by") == "organization_owner":  # LM Studio gives its details only in an API of its own.
            facts = {"capabilities": []} | _entry(settings, f"{settings.address.removesuffix('/v1')}/api/v0/models")
    except ChatError as error:
        if error.fault in ("unreachable", "server", "busy") and settings.provider not in _USUAL_WINDOWS:
            return None
        facts = {}
    details = facts.get("meta") or {}
    stated = [
        size for size in (*map(facts.get, _WINDOW_FIELDS), details.get("n_ctx")) if isinstance(size, int) and size
    ]
    features = facts.get("supported_parameters", facts.get("capabilities"))
    inputs = (facts.get("architecture") or {}).get("input_modalities") or []
    return Abilities(
        window=stated[0] if stated else _USUAL_WINDOWS.get(settings.provider or "", CAUTIOUS_WINDOW),
        has_tools=not isinstance(features, list) or "tools" in features or "tool_use" in features,
        can_see=settings.provider in ("anthropic", "gemini") or "image" in inputs or facts.get("type") == "vlm",
        parameters=details.get("n_params"),
    )


def _list_address(settings: Settings) -> str:
    if settings.provider == "azure":  # Its /models lists what could be deployed, and a request names a deployment.
        return f"{settings.address.removesuffix('/v1')}/deployments?api-version=2022-12-01"
    if settings.provider == "ollama":
        return f"{settings.address.removesuffix('/v1')}/v1/models"
    return f"{settings.address}/models{'?limit=1000' if settings.provider == 'anthropic' else ''}"


def _entry(settings: Settings, address: str) -> Listed:
    models = _listed(settings, address)
    # llama.cpp serves its one model under any name.
    return next((model for model in models if _name_of(model) == settings.model_name or len(models) == 1), {})


def _name_of(model: Listed) -> str:
    return str(model.get("id", "")).removeprefix("models/")


def _listed(settings: Settings, address: str) -> list[Listed]:
    try:
        response = httpx.get(address, headers=_headers(settings), timeout=10, trust_env=not settings.is_loopback)
    except httpx.HTTPError:
        raise ChatError("unreachable", say("models.unreachable", address=settings.address)) from None
    if not response.is_success:
        body = response.text.replace(settings.key, "[key]") if settings.key else response.text
        raise refusal(response.status_code, body[:2000], response.headers)
    try:
        return [dict(model) for model in response.json()["data"] or []]
    except (ValueError, LookupError, TypeError):
        raise ChatError("rejected", say("models.no_list")) from None


def _headers(settings: Settings) -> dict[str, str]:
    if not settings.key:
        return {}
    if settings.provider == "anthropic":  # Only its chat route takes the key in OpenAI's way.
        return {"x-api-key": settings.key, "anthropic-version": "2023-06-01"}
    if settings.provider == "azure":
        return {"api-key": settings.key}
    return {"Authorization": f"Bearer {settings.key}"}
