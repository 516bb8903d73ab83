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
        return [server for address in addresses if (server := _at(address.rstrip("/").removesuffix("/v1"), client))]


def _at(address: str, client: httpx.Client) -> LocalServer | None:
    """Identifies the server at an address, or returns None if there is none.

    llama.cpp imitates Ollama's `/api/tags`, and LM Studio answers any path, so the owner that the list of models names
    is what tells them apart.
    """
    try:
        listed = client.get(f"{address}/v1/models").raise_for_status().json()["data"] or []
        models = [str(model["id"]) for model in listed if "embed" not in model["id"].lower()]
        is_ollama = client.get(address).text.startswith("Ollama")
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError):
        return None  # Nothing is listening there, or it is not a model server.
    if is_ollama:
        return LocalServer("Ollama", "ollama", "" if address == PROVIDER_URLS["ollama"] else address, models)
    owners = {model.get("owned_by") for model in listed}
    if "llamacpp" in owners:
        name = "llama.cpp"
    elif "organization_owner" in owners:
        name = "LM Studio"
    else:
        name = address
    return LocalServer(name, "openai", f"{address}/v1", models)


def pull(address: str, model: str) -> Iterator[float]:
    """Has Ollama download a model, and yields the share that has arrived as it grows. Raises `ChatError`."""
    layers: dict[str, Mapping[str, int]] = {}
    url = f"{address or PROVIDER_URLS['ollama']}/api/pull"
    timeout = httpx.Timeout(600, connect=5)
    try:
        with httpx.stream("POST", url, json={"model": model}, timeout=timeout, trust_env=False) as response:
            for part in map(json.loads, filter(None, response.iter_lines())):
                if "error" in part:
                    raise ChatError("rejected", say("models.not_pulled", name=model, cause=str(part["error"])[:300]))
                if part.get("status") == "success":
                    return
                if part.get("total"):
                    layers[part.get("digest", "")] = part
                    done = sum(layer.get("completed", 0) for layer in layers.values())
                    total = sum(layer.get("total", 0) for layer in layers.values())
                    yield done / total
    except (httpx.HTTPError, ValueError) as error:
        raise ChatError("broken", say("models.not_pulled", name=model, cause=cause_of(error))) from error
    raise ChatError("broken", say("models.not_pulled", name=model, cause=say("models.broke_off")))
