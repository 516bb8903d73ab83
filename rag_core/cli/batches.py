"""Files of JSON lines, as `--batch` takes them."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from rag_core.errors import InputError, cause_of
from rag_core.messages import say
from rag_core.reading.json_lines import parse_rows


class Row(BaseModel):
    id: Any = None


R = TypeVar("R", bound=Row)


def read_rows(path: Path, shape: type[R]) -> list[R]:
    return parse_rows(read_file(path), str(path), shape)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(say("library.cannot_read", path=path, cause=cause_of(error))) from error
