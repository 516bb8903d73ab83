"""The one frozen, validated settings object. Later wins: defaults, `.env`, environment, arguments."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from rag_core.errors import SettingsError


class Settings(BaseSettings):
    """Each field is also the variable `FOOTNOTE_<NAME>`; docs/settings.md describes them."""

    model_config = SettingsConfigDict(
        env_prefix="FOOTNOTE_", env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    data: Path = Field(default_factory=lambda: user_data_path("footnote", appauthor=False))
    embedder: str = Field(default="ibm-granite/granite-embedding-107m-multilingual", min_length=1)
    reranker: str = Field(default="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", min_length=1)
    query_prefix: str | None = None
    passage_prefix: str | None = None
    max_file_mb: int = Field(default=200, gt=0)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = "_".join(["FOOTNOTE", *map(str, problem["loc"])]).upper()
            raise SettingsError(f"{name} is not valid: {problem['msg'].removeprefix('Value error, ')}.") from None

    @field_validator("data")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()
