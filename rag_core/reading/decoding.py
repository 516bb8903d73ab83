"""Turns bytes into text, and JSON lines into rows."""

from typing import TypeVar

import chardet
import webencodings
from pydantic import BaseModel, ValidationError

from rag_core.errors import InputError
from rag_core.messages import say

# Given every encoding that it knows, chardet mistakes more short Korean files for Thai or Japanese.
_ENCODINGS = """utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 euc-kr cp949 shift-jis cp932 iso2022-jp-2
    gb18030 big5 cp1250 cp1251 cp1252 cp1254 cp1257 iso8859-1 iso8859-15 mac-roman""".split()
R = TypeVar("R", bound=BaseModel)


def decode(data: bytes, declared: str = "") -> str:
    """`declared` is the encoding that a mail or a server names. It is believed unless the bytes are plainly UTF-8."""
    text = data.decode("utf-8-sig", "replace")
    strays = text.count("\ufffd")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if beyond_ascii >= max(1, 3 * strays - 1):  # No other encoding gives valid UTF-8 so much more often than not.
        return text
    if (named := webencodings.lookup(declared)) and named.name != "utf-8" and "ascii" not in declared.lower():
        return str(webencodings.decode(data, named)[0])
    detected = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    return data.decode(detected["encoding"] or "utf-8", "replace")


def parse_rows(data: bytes, name: str, shape: type[R]) -> list[R]:
    """Parses every JSON line at once, so that a bad line is found before an hour's work and not after."""
    lines = enumerate(decode(data).split("\n"), 1)
    return [_row(line, name, number, shape) for number, line in lines if line.strip()]


def _row(line: str, name: str, number: int, shape: type[R]) -> R:
    try:
        return shape.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        message = problem["msg"].removeprefix("Value error, ")
        cause = f"`{field}`: {message}" if field else message
        raise InputError(say("files.at_line", name=name, number=number, cause=cause)) from error
