"""Finds language-model servers at their usual ports on this machine, and has Ollama download a model."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import httpx

from rag_core.errors import ChatError, cause_of
from rag_core.messages import say
from rag_core.settings import PROVIDER_URLS


@dataclass(frozen=True)
class LocalServer:
    name: str
    provider: str
    address: str
    models: list[str]


def look_for(addresses: list[str]) -> list[LocalServer]:
    with httpx.Client(timeout=2, trust_env=False) as client:
        return [found for address in addresses if (found := _at(address.rstrip("/").removesuffix("/v1"), client))]


def _at(address: str, client: httpx.Client) -> LocalServer | None:
    """llama.cpp imitates Ollama's `/api/tags`, and LM Studio answers any path, so the list's owner tells them apart."""
    try:
        listed = client.get(f"{address}/v1/models").raise_for_status().json()["data"] or []
        models = [str(each["id"]) for each in listed if "embed" not in each["id"].lower()]
        is_ollama = client.get(address).text.startswith("Ollama")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError):
        return None  # nothing is there, or something else
    if is_ollama:
        return LocalServer("Ollama", "ollama", "" if address == PROVIDER_URLS["ollama"] else address, models)
    owners = {each.get("owned_by") for each in listed}
    name = "llama.cpp" if "llamacpp" in owners else "LM Studio" if "organization_owner" in owners else address
    return LocalServer(name, "openai", f"{address}/v1", models)


def pull(address: str, model: str) -> Iterator[float]:
    """The share that has arrived, as it grows. Raises `ChatError`."""
    layers: dict[str, Mapping[str, int]] = {}
    url, timeout = f"{address or PROVIDER_URLS['ollama']}/api/pull", httpx.Timeout(600, connect=5)
    try:
        with httpx.stream("POST", url, json={"model": model}, timeout=timeout, trust_env=False) as response:
            for part in map(json.loads, filter(None, response.iter_lines())):
                if "error" in part:
                    raise ChatError("rejected", say("models.not_pulled", name=model, cause=str(part["error"])[:300]))
                if part.get("status") == "success":
                    return
                if part.get("total"):
                    layers[part.get("digest", "")] = part
                    done, total = (
                        sum(layer.get(name, 0) for layer in layers.values()) for name in ("completed", "total")
                    )
                    yield done / total
    except (httpx.HTTPError, ValueError) as error:
        raise ChatError("broken", say("models.not_pulled", name=model, cause=cause_of(error))) from error
    raise ChatError("broken", say("models.not_pulled", name=model, cause=say("models.broke_off")))
