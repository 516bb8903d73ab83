"""Runs one SELECT over the tables that it is handed, and nothing else. It is called in a process of its own."""

import json
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import pyarrow as pa

_SETTINGS: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
    "temp_directory": "",
    "threads": 2,
    "default_collation": "nocase",
    "lock_configuration": True,
}
_TABLE_FUNCTIONS = ("range", "generate_series", "unnest")
_ABOUT_THE_MACHINE = ("current_setting", "getenv")
_LONGEST_CELL = 500


class SqlRows(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    has_more: bool
    tables: list[str]
    """The names of the tables that the query read."""


def run(sql: str, tables: Mapping[str, pa.Table], most_rows: int) -> SqlRows | str:
    """Returns the rows, or the reason why there are none."""
    import duckdb

    with duckdb.connect(config=_SETTINGS) as database:
        try:
            [(tree,)] = database.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
            parsed = json.loads(tree)
            if objection := _objection(parsed, tables):
                return objection
            named = {node["table_name"].casefold() for node in _nodes(parsed) if node.get("type") == "BASE_TABLE"}
            used = [name for name in tables if name.casefold() in named]
            for name in used:
                database.from_arrow(tables[name]).create(_quoted(name))
            result = database.execute(sql)
            rows = result.fetchmany(most_rows + 1)
        except (duckdb.Error, RecursionError) as error:
            return str(error)[:600]
        columns = [column[0] for column in result.description]
    return SqlRows(columns, [list(map(_as_text, row)) for row in rows[:most_rows]], len(rows) > most_rows, used)


def _objection(parsed: dict[str, Any], tables: Mapping[str, pa.Table]) -> str | None:
    """DuckDB's own settings already keep files and the network out. This keeps out what it knows of the machine."""
    if parsed["error"] and parsed["error_type"] == "parser":
        return str(parsed["error_message"])
    if parsed["error"] or len(parsed["statements"]) != 1:
        return "Only one SELECT statement can be run."
    nodes = list(_nodes(parsed))
    known = {name.casefold() for name in tables}
    known |= {entry["key"].casefold() for node in nodes for entry in node.get("cte_map", {}).get("map", [])}
    for node in nodes:
        if node.get("type") == "BASE_TABLE" and (node["table_name"].casefold() not in known or node["schema_name"]):
            return f"There is no table {node['table_name']}."
        if node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name") not in _TABLE_FUNCTIONS:
            return "Only the documents' tables can be read."
        if node.get("function_name") in _ABOUT_THE_MACHINE:
            return "That function is not available."
    return None


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        value = Decimal(f"{value:.12g}")
    if isinstance(value, Decimal):
        return f"{value:f}"
    text = str(value).removesuffix(" 00:00:00") if isinstance(value, date) else str(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
