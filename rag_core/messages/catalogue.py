"""Reads the catalogue's files, each when it is first needed."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "ko"]
Forms = dict[str, str]
"""One message by language, as a template for `str.format`."""

_FOLDER = Path(__file__).parent


def files() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def entries(file: str) -> dict[str, Forms]:
    return tomllib.loads((_FOLDER / f"{file}.toml").read_text("utf-8"))
