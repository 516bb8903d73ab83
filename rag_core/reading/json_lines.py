"""Files of JSON lines with a known shape: batches of questions, claims and test cases."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rag_core.errors import InputError, UnreadableFileError
from rag_core.reading.decoding import decode

R = TypeVar("R", bound=BaseModel)


def parse_rows(data: bytes, name: str, shape: type[R]) -> list[R]:
    """All are checked first, so that a bad line is found before an hour's work and not after."""
    try:
        lines = decode(data).split("\n")
    except UnreadableFileError as error:
        raise InputError(f"{name} cannot be read: {error}.") from error
    return [_row(line, f"{name}, line {number}", shape) for number, line in enumerate(lines, 1) if line.strip()]


def _row(line: str, place: str, shape: type[R]) -> R:
    try:
        return shape.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise InputError(f"{place}: {f'`{field}`: ' if field else ''}{problem['msg']}.") from error
