"""JSON and JSON Lines. A list of flat records is a table; anything else is values under their paths."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rag_core.errors import UnreadableFileError
from rag_core.messages import say
from rag_core.reading.blocks import Block, Reading, table_row
from rag_core.reading.decoding import decode
from rag_core.schemas import Notice

_MOST_COLUMNS = 40
_BLANK = re.compile(r"\s*")
_AS_WRITTEN = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def read(data: bytes) -> Reading:
    text = decode(data)
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        if not text.rstrip().endswith(("}", "]")):
            raise UnreadableFileError(say("files.not_json", line=error.lineno, cause=error.msg)) from error
        notice = Notice(code="read_as_text", message=say("files.json_as_code", line=error.lineno))
        return Reading([Block(text, "code", language="json")], notices=[notice])
    return Reading(list(_blocks(values[0] if len(values) == 1 else values, ())), is_data=True)


def _values(text: str) -> Iterator[Any]:
    place = 0
    while (place := _BLANK.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        value, place = _AS_WRITTEN.raw_decode(text, place)
        yield value


def _blocks(value: Any, path: tuple[str, ...]) -> Iterator[Block]:
    heading = Block(" / ".join(path)[-200:], "heading", 1)
    if _is_simple(value):
        yield Block(_text(value))
    elif isinstance(value, list) and (columns := _columns(value)):
        yield from (heading, table_row(columns, header=True))
        yield from (table_row(_text(record.get(name)) for name in columns) for record in value)
    else:
        pairs = list(value.items() if isinstance(value, dict) else enumerate(value, 1))
        if simple := [Block(f"{name}: {_text(child)}") for name, child in pairs if _is_simple(child)]:
            yield heading
            yield from simple
        yield from (
            block for name, child in pairs if not _is_simple(child) for block in _blocks(child, (*path, str(name)))
        )


def _columns(records: list[Any]) -> list[str]:
    """Returns the names of the columns, or an empty list if the records do not make a table."""
    if len(records) < 2:
        return []
    if not all(isinstance(record, dict) and all(map(_is_simple, record.values())) for record in records):
        return []
    names = list(dict.fromkeys(name for record in records for name in record))
    return names if len(names) <= _MOST_COLUMNS else []


def _is_simple(value: Any) -> bool:
    """A simple value is a scalar or a list of scalars."""
    if isinstance(value, list):
        return not any(isinstance(item, dict | list) for item in value)
    return not isinstance(value, dict)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)
