"""Stored notices and causes get their keys and values, which are found once by matching their English text."""

import json
import re
from collections.abc import Callable
from functools import cache
from string import Formatter
from typing import Any

import sqlalchemy as sa
from alembic import op

from rag_core.messages import as_stored, entries, joined, say

revision = "0013"
down_revision = "0012"

_FILES = ("files", "library", "answers", "checks", "models", "access")
_NESTED = ("cause", "remedy")
_LONGEST = 1000


def upgrade() -> None:
    op.add_column("exchanges", sa.Column("fault", sa.Text))
    op.execute("UPDATE exchanges SET fault = reply, reply = '' WHERE answer IS NULL")
    _rewrite("exchanges", sa.column("fault"), _as_json)
    _rewrite("jobs", sa.column("cause"), _as_json)
    _rewrite("revisions", sa.column("notices", sa.JSON), _with_keys)
    _rewrite("exchanges", sa.column("answer"), _answer_with_keys)


def _rewrite(name: str, column: sa.ColumnClause[Any], change: Callable[[Any], Any]) -> None:
    connection, table = op.get_bind(), sa.table(name, sa.column("id"), column)
    for number in connection.scalars(sa.select(table.c.id).where(column.is_not(None))).all():
        value = connection.scalar(sa.select(column).where(table.c.id == number))
        if (changed := change(value)) != value:
            connection.execute(table.update().where(table.c.id == number).values({column.name: changed}))


def _as_json(text: str) -> str:
    return json.dumps(as_stored(_recognised(text)), ensure_ascii=False)


def _with_keys(notices: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [notice | {"message": as_stored(_recognised(notice["message"]))} for notice in notices]


def _answer_with_keys(stored: str) -> str:
    answer = json.loads(stored)
    if not answer["notices"]:
        return stored
    return json.dumps(answer | {"notices": _with_keys(answer["notices"])}, ensure_ascii=False)


@cache
def _recognised(text: str) -> str:
    """Gives a message that reads exactly as the text does, or else the text."""
    if len(text) > _LONGEST:
        return text
    for cut in re.finditer(r"(?<=\.) ", text):  # a notice may be followed by its remedy
        parts = _as_one_entry(text[: cut.start()]), _as_one_entry(text[cut.end() :])
        if all(parts):
            return joined(parts)
    if message := _as_one_entry(text):
        return message
    source, separator, notice = text.partition(": ")
    return joined([source, _recognised(notice)], separator) if source and notice else text


def _as_one_entry(text: str) -> str | None:
    for key, pattern, numbers in _patterns():
        if match := pattern.fullmatch(text):
            values: dict[str, Any] = match.groupdict()
            values |= {name: _recognised(values[name]) for name in _NESTED if name in values}
            values |= {name: int(values[name].replace(",", "")) for name in numbers}
            if (message := say(key, **values)) == text:
                return message
    return None


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], list[str]]]:
    """The entries with the most fixed wording come first. Each has the names of its values that are numbers."""
    templates = {f"{file}.{name}": forms["en"] for file in _FILES for name, forms in entries(file).items()}
    found = []
    for key in sorted(templates, key=lambda key: -len(re.sub(r"\{.*?\}", "", templates[key]))):
        pattern, numbers = "", []
        for fixed, name, form, _ in Formatter().parse(templates[key]):
            pattern += re.escape(fixed)
            if name and form:
                numbers.append(name)
                pattern += rf"(?P<{name}>\d[\d,]*)"
            elif name:
                pattern += f"(?P<{name}>.*?)"
        found.append((key, re.compile(pattern, re.S), numbers))
    return found
