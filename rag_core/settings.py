"""The one frozen, validated settings object.

Each source overrides those before it: defaults, what the Settings page saved, `.env`, the environment, arguments.
"""

import ipaddress
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, DotEnvSettingsSource, EnvSettingsSource, SettingsConfigDict

from rag_core.errors import SettingsError, cause_of
from rag_core.messages import say
from rag_core.whole_files import write_whole

PROVIDER_URLS = {
    "ollama": "http://127.0.0.1:11434",
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "azure": "",  # Each customer has an address of their own.
    "openrouter": "https://openrouter.ai/api/v1",
}
KEY_VARIABLES = {
    "openai": "OPENAI_API_KEY",
    "anthropic": "ANTHROPIC_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "azure": "AZURE_OPENAI_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
}
Runtime = Literal["auto", "onnx", "torch"]
SECRETS = ("llm_key", "database_url", "store_secret", "oidc_client_secret")
_SAVED = "settings.json"


class Settings(BaseSettings):
    """Each field is also the variable `FOOTNOTE_<NAME>`; docs/settings.md describes them."""

    model_config = SettingsConfigDict(
        env_prefix="FOOTNOTE_", env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    data: Path = Field(default_factory=lambda: user_data_path("footnote", appauthor=False))
    max_file_mb: int = Field(default=200, gt=0)
    max_file_seconds: float = Field(default=600, gt=0)
    hosts: str = ""
    cors_origins: str = ""
    requests_a_minute: int = Field(default=300, gt=0)

    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_scopes: str = "openid profile email"
    oidc_groups_claim: str = "groups"
    oidc_required_group: str | None = None
    oidc_required_domain: str | None = None
    oidc_anyone: bool = False

    database_url: SecretStr | None = None
    store_url: str | None = None
    store_endpoint: str | None = None
    store_region: str | None = None
    store_key_id: str | None = None
    store_secret: SecretStr | None = None

    embedder: str = Field(default="ibm-granite/granite-embedding-107m-multilingual", min_length=1)
    query_prefix: str | None = None
    passage_prefix: str | None = None
    reranker: str = Field(default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", min_length=1)
    checker: str = Field(default="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", min_length=1)
    runtime: Runtime = "auto"

    search: Literal["hybrid", "keyword", "vector"] = "hybrid"
    rerank_depth: int = Field(default=14, ge=0, le=50)
    caution: float = Field(default=0, ge=-20, le=20)

    llm: str | None = None
    llm_url: str | None = None
    llm_key: SecretStr | None = None
    openai_api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="ANTHROPIC_API_KEY")
    gemini_api_key: SecretStr | None = Field(default=None, validation_alias="GEMINI_API_KEY")
    azure_openai_api_key: SecretStr | None = Field(default=None, validation_alias="AZURE_OPENAI_API_KEY")
    azure_openai_endpoint: str = Field(default="", validation_alias="AZURE_OPENAI_ENDPOINT")
    openrouter_api_key: SecretStr | None = Field(default=None, validation_alias="OPENROUTER_API_KEY")
    llm_window: int | None = Field(default=None, ge=512)
    llm_tools: bool | None = None
    llm_timeout: float = Field(default=180, gt=0)
    local_servers: str = "http://127.0.0.1:11434 http://127.0.0.1:1234 http://127.0.0.1:8080"
    llm_retries: int = Field(default=2, ge=0, le=10)

    system_prompt: str | None = None
    prompt_template: Literal["inline", "sectioned"] = "inline"
    temperature: float = Field(default=0.2, ge=0, le=2)
    max_steps: int = Field(default=4, ge=1, le=10)
    passages_per_search: int = Field(default=6, ge=1, le=20)
    max_answer_tokens: int = Field(default=4000, ge=16)
    max_answer_chars: int = Field(default=16_000, ge=40)
    max_citations: int = Field(default=100, ge=1)
    check_by: Literal["auto", "model", "local"] = "auto"
    strict: bool = False
    general_answers: bool = False

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
            if saved := self._applicable(load_saved(self.data)):
                super().__init__(**saved | values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = "_".join(["FOOTNOTE", *map(str, problem["loc"])]).upper()
            raise SettingsError(
                say("settings.not_valid", name=name, cause=problem["msg"].removeprefix("Value error, "))
            ) from None
        if self.oidc_issuer and not self.oidc_client_id:
            raise SettingsError(say("settings.needs_client_id"))
        if self.llm and not self.address:
            raise SettingsError(say("settings.needs_azure_address"))

    def changed(self, **values: Any) -> "Settings":
        """Returns a validated copy with these values changed."""
        checked = Settings(data=self.data, **values)
        return self.model_copy(update={name: getattr(checked, name) for name in values})

    @property
    def provider(self) -> str | None:
        return self.llm.partition(":")[0] if self.llm else None

    @property
    def model_name(self) -> str:
        return (self.llm or "").partition(":")[2]

    @property
    def address(self) -> str:
        if self.llm_url:
            return _azure_api(self.llm_url) if self.provider == "azure" else self.llm_url
        return self._own_address(self.provider or "")

    @property
    def key(self) -> str | None:
        """The key for the model's server. A provider's variable is only ever sent to that provider's own address."""
        owners = [provider for provider in KEY_VARIABLES if self._own_address(provider) == self.address]
        secret = self.llm_key or (self.key_in_environment(owners[0]) if owners and self.address else None)
        return secret.get_secret_value() if secret else None

    def key_in_environment(self, provider: str) -> SecretStr | None:
        secret: SecretStr | None = getattr(self, KEY_VARIABLES[provider].lower()) if provider in KEY_VARIABLES else None
        return secret

    def _own_address(self, provider: str) -> str:
        if provider == "azure" and self.azure_openai_endpoint:
            return _azure_api(self.azure_openai_endpoint)
        return PROVIDER_URLS.get(provider, "")

    @property
    def is_loopback(self) -> bool:
        return is_loopback(urlsplit(self.address).hostname or "")

    @property
    def text_leaves_machine(self) -> bool:
        """Judges by the settings alone. `models.backends.ollama.recipient` also asks the server."""
        return self.llm is not None and (not self.is_loopback or self.model_name.endswith((":cloud", "-cloud")))

    def _applicable(self, saved: dict[str, Any]) -> dict[str, Any]:
        """Returns the saved settings that no stronger source has set.

        A saved address and key are used only with the server that they were saved for, and a window with its model.
        """
        usable = {name: value for name, value in saved.items() if name not in self.model_fields_set}
        if self.llm and self.provider != str(saved.get("llm")).partition(":")[0]:
            usable = {name: value for name, value in usable.items() if name not in ("llm_url", "llm_key")}
        if self.llm and self.llm != saved.get("llm"):
            usable.pop("llm_window", None)
        if self.llm_url and self.llm_url != saved.get("llm_url"):
            usable.pop("llm_key", None)
        return usable

    @field_validator("data")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _postgres(cls, address: SecretStr | None) -> SecretStr | None:
        if address and not re.match(r"postgres(?:ql)?(?:\+\w+)?://", address.get_secret_value()):
            raise ValueError(say("settings.database_form"))
        return address

    @field_validator("store_url")
    @classmethod
    def _bucket(cls, address: str | None) -> str | None:
        if address and not re.fullmatch(r"s3://[a-z0-9][a-z0-9.-]+(?:/[\w-][\w.-]*)*/?", address, re.ASCII):
            raise ValueError(say("settings.store_form"))
        return address.rstrip("/") if address else None

    @field_validator("llm")
    @classmethod
    def _provider_and_model(cls, value: str | None) -> str | None:
        if value is None or value.strip().lower() in ("", "none"):
            return None
        provider, _, model = value.strip().partition(":")
        if provider not in PROVIDER_URLS or not model:
            raise ValueError(say("settings.model_form"))
        return value.strip()

    @field_validator("llm_url", "store_endpoint")
    @classmethod
    def _web_address(cls, value: str | None, info: ValidationInfo) -> str | None:
        if not value:
            return None
        if info.field_name == "llm_url" and str(info.data.get("llm")).startswith("azure:"):
            value = value.partition("?")[0]  # The portal's address ends in a version, which is not needed.
        elif info.field_name == "llm_url" and "/openai/deployments/" in value:
            raise ValueError(say("settings.address_is_azures"))
        parts = urlsplit(value.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError(say("settings.address_form"))
        if parts.username or parts.query:
            raise ValueError(say("settings.address_has_secrets"))
        return value.strip().rstrip("/")

    @field_validator("oidc_issuer")
    @classmethod
    def _encrypted(cls, address: str | None) -> str | None:
        parts = urlsplit(address or "")
        if address and parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname or "")):
            raise ValueError(say("settings.needs_https"))
        return address

    @field_validator("llm_key", *(variable.lower() for variable in KEY_VARIABLES.values()))
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        key = secret.get_secret_value().strip() if secret else ""
        if not (key.isascii() and key.isprintable()):
            raise ValueError(say("settings.key_form"))
        return SecretStr(key) if key else None


def _azure_api(address: str) -> str:
    """Gives the OpenAI-compatible API of the Azure resource that any of its addresses belongs to."""
    parts = urlsplit(address.strip())
    return f"{parts.scheme}://{parts.netloc}{parts.path.partition('/openai')[0].rstrip('/')}/openai/v1"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


def load_saved(folder: Path) -> dict[str, Any]:
    path = folder / _SAVED
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (OSError, ValueError, TypeError) as error:
        raise SettingsError(say("settings.unreadable", path=path, cause=cause_of(error))) from None


def save(folder: Path, values: Mapping[str, Any]) -> None:
    """Changes the saved settings; None clears one. Only the file's owner can read it, since it may hold a key."""
    merged = {name: value for name, value in (load_saved(folder) | dict(values)).items() if value is not None}
    Settings(**merged | {"data": folder})  # This validates the values before they are written.
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(folder / _SAVED, json.dumps(merged, ensure_ascii=False, indent=2).encode())
    except OSError as error:
        raise SettingsError(say("settings.not_saved", folder=folder, cause=cause_of(error))) from error


def overridden() -> set[str]:
    """Returns the names of the settings that the environment or `.env` gives, which saving cannot change."""
    return set(EnvSettingsSource(Settings)()) | set(DotEnvSettingsSource(Settings)())
