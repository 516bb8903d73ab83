"""A sheet as a table for SQL: its name, its typed columns, and the description that a language model gets of it."""

import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rag_core.sheets import cells
from rag_core.sheets.cells import AmbiguousError
from rag_core.sheets.columns import Column
from rag_core.sheets.loading import PlacedSheet, Table, sheets_in
from rag_core.storage.records import LiveRevision

_MOST_VALUES = 12
_LONGEST_VALUE = 40
_MOST_COLUMNS = 80


class SqlColumn(NamedTuple):
    name: str
    values: pa.Array
    about: str


def table_names(documents: list[LiveRevision]) -> dict[str, PlacedSheet]:
    """Names each table by its file's stem. The sheet's name is added where the file has several."""
    named: dict[str, PlacedSheet] = {}
    uses: Counter[str] = Counter()
    for document, sheet in sheets_in(sorted(documents, key=lambda document: document.document)):
        name = PurePosixPath(document.source).stem
        if len(document.sheets or []) > 1:
            name = f"{name}_{sheet.name}".rstrip("_")
        uses[name.casefold()] += 1
        named[name if uses[name.casefold()] == 1 else f"{name} ({uses[name.casefold()]})"] = document, sheet
    return named


def as_arrow(table: Table) -> pa.Table:
    columns = _columns_of(table)
    return pa.table([column.values for column in columns], names=[column.name for column in columns])


def described(name: str, table: Table) -> str:
    columns = _columns_of(table)
    lines = [f'Table "{name}", {len(table.rows):,} rows:']
    lines += [f'"{column.name}" {column.about}' for column in columns[:_MOST_COLUMNS]]
    if len(columns) > _MOST_COLUMNS:
        lines.append(f"DESCRIBE gives {len(columns) - _MOST_COLUMNS} more columns.")
    if table.left_out:
        lines.append(f"Left out: {table.left_out} rows that are the sheet's own totals or remarks.")
    return "\n".join(lines)


@lru_cache(maxsize=16)
def _columns_of(table: Table) -> list[SqlColumn]:
    """Where a column's type loses something of its cells, the cells as written follow in a column of their own."""
    columns = []
    for column in table.columns:
        try:
            typed = _typed(column)
        except AmbiguousError as error:
            about = f"text, since “{error.value}” can be read in two ways. Say which you assume"
            columns.append(SqlColumn(column.name, _as_written(column), about))
            continue
        columns.append(typed)
        if not pa.types.is_string(typed.values.type) and (loss := _loss_in(column, typed.values)):
            columns.append(SqlColumn(f"{column.name} as written", _as_written(column), f"text, since {loss}"))
    return columns


def _typed(column: Column) -> SqlColumn:
    if column.kind == "number":
        unit = {"": "", ":": ", in seconds"}.get(column.unit, f", in {column.unit}")
        with suppress(pa.ArrowInvalid):  # It has more digits than SQL's decimals hold.
            numbers = column.values.cast(pa.decimal128(38, min(column.values.type.scale, 37)))
            return SqlColumn(column.name, numbers, f"number{unit}")
    if column.kind == "date" and "day" in column.date_parts:
        return SqlColumn(column.name, column.values, "date, from {} to {}".format(*column.span))
    spellings = list(column.distinct.values())
    if spellings and all(re.fullmatch(r"0|[1-9][0-9]{0,17}", cell) for cell in set(column.cells) - {""}):
        return SqlColumn(column.name, _as_written(column).cast(pa.int64()), "whole number")
    # Cells that differ only in case get one spelling. Unlike in a column of numbers, "NA" may be a real value.
    labels = pc.coalesce(column.labels, _as_written(column))
    return SqlColumn(column.name, labels, f"text{_some_values(column, labels)}")


def _some_values(column: Column, labels: pa.Array) -> str:
    """Gives all of a few values. Of many it gives none, since they may be people's names or addresses."""
    values = [value for value in pc.unique(labels).to_pylist() if value]
    if 0 < len(values) <= _MOST_VALUES:
        return ": " + ", ".join(repr(value[:_LONGEST_VALUE]) for value in values)
    if column.kind in ("date", "identifier") or column.variety < 0.5:
        return f", {len(values):,} different, such as {values[0][:_LONGEST_VALUE]!r}" if values else ", empty"
    return f", {len(values):,} different"


def _loss_in(column: Column, values: pa.Array) -> str:
    filled = sum(cells.same_form(cell) not in cells.BLANKS for cell in column.cells)
    if unread := filled - (len(values) - values.null_count):
        return f"{unread} cells could not be read and are NULL above"
    if column.kind == "number" and len(column.units) > 1:
        return f"the units differ: {', '.join(column.units)}"
    if column.kind == "date" and any(":" in cell for cell in column.distinct):
        return "it has times of day"
    return ""


def _as_written(column: Column) -> pa.Array:
    return pa.array([cell or None for cell in column.cells], pa.string())
