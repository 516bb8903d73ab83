"""Files of JSON lines with a known shape: batches of questions, claims and test cases."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.reading.decoding import decode

R = TypeVar("R", bound=BaseModel)


def parse_rows(data: bytes, name: str, shape: type[R]) -> list[R]:
    """All are checked first, so that a bad line is found before an hour's work and not after."""
    lines = enumerate(decode(data).split("\n"), 1)
    return [_row(line, name, number, shape) for number, line in lines if line.strip()]


def _row(line: str, name: str, number: int, shape: type[R]) -> R:
    try:
        return shape.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        cause = f"`{field}`: {problem['msg']}" if field else problem["msg"]
        raise InputError(say("files.at_line", name=name, number=number, cause=cause)) from error
