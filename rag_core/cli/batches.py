"""Files of JSON lines, as `--batch` takes them."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rag_core.errors import InputError, UnreadableFileError, cause_of
from rag_core.reading.decoding import decode


class Row(BaseModel):
    id: Any = None


R = TypeVar("R", bound=Row)


def read_rows(path: Path, shape: type[R]) -> list[R]:
    """All are checked first, so that a bad line is found before an hour's work and not after."""
    try:
        lines = decode(path.read_bytes()).split("\n")
    except (OSError, UnreadableFileError) as error:
        raise InputError(f"{path} cannot be read: {cause_of(error)}.") from error
    return [_row(line, f"{path}, line {number}", shape) for number, line in enumerate(lines, 1) if line.strip()]


def _row(line: str, place: str, shape: type[R]) -> R:
    try:
        return shape.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise InputError(f"{place}: {f'`{field}`: ' if field else ''}{problem['msg']}.") from error
