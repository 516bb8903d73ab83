"""A sheet as a table for SQL: its name, its typed columns, and the description that a language model gets of it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rag_core.sheets.columns import Column
from rag_core.sheets.loading import PlacedSheet, by_shape, sheets_in
from rag_core.sheets.tables import Table
from rag_core.storage.records import LiveRevision

_MOST_VALUES = 12
_LONGEST_VALUE = 40
_MOST_COLUMNS = 80


class SqlColumn(NamedTuple):
    name: str
    about: str
    read: Callable[[], pa.Array]


def table_names(documents: list[LiveRevision]) -> dict[str, list[PlacedSheet]]:
    """Names each table by its file's stem. The sheet's name is added where the file has several.

    Tables of one shape are also one table, whose name is the first one's with `_all` after it.
    """
    named: dict[str, list[PlacedSheet]] = {}
    uses: Counter[str] = Counter()

    def add(name: str, sheets: list[PlacedSheet]) -> None:
        uses[name.casefold()] += 1
        named[name if uses[name.casefold()] == 1 else f"{name} ({uses[name.casefold()]})"] = sheets

    sheets = sheets_in(sorted(documents, key=lambda document: document.document))
    for document, sheet in sheets:
        stem = PurePosixPath(document.source).stem
        add(f"{stem}_{sheet.name}".rstrip("_") if len(document.sheets or []) > 1 else stem, [(document, sheet)])
    for alike in by_shape(sheets):
        if len(alike) > 1:
            add(f"{PurePosixPath(alike[0][0].source).stem}_all", alike)
    return named


def as_arrow(table: Table) -> pa.Table:
    return pa.table({column.name: column.read() for column in _columns_of(table)})


def described(name: str, table: Table) -> str:
    columns = _columns_of(table)
    lines = [f'Table "{name}", {table.size:,} rows:']
    lines += [f'"{column.name}" {column.about}' for column in columns[:_MOST_COLUMNS]]
    if len(columns) > _MOST_COLUMNS:
        lines.append(f"DESCRIBE gives {len(columns) - _MOST_COLUMNS} more columns.")
    if left_out := sum(origin.profile.left_out for origin in table.origins):
        lines.append(f"Left out: {left_out} rows that are the sheet's own totals or remarks.")
    if folded := sum(origin.profile.folded for origin in table.origins):
        lines.append(f"Included: {folded} rows that the sheet has folded or filtered out of view. Say so.")
    return "\n".join(lines)


def _columns_of(table: Table) -> list[SqlColumn]:
    """Where a column's type loses something of its cells, the cells as written follow in a column of their own."""
    columns = []
    for column in table.columns:
        as_written = partial(_as_written, column)
        if unclear := column.profile.unclear:
            cause = f"“{unclear[0]}” can be read in two ways. Say which you assume"
            cause = "its formulas were never calculated" if unclear[1] == "formula" else cause
            columns.append(SqlColumn(column.name, f"text, since {cause}", as_written))
            continue
        columns.append(_typed(column))
        if loss := _loss_in(column):
            columns.append(SqlColumn(f"{column.name} as written", f"text, since {loss}", as_written))
    return columns


def _typed(column: Column) -> SqlColumn:
    profile, values = column.profile, partial(column.cells, "value")
    if column.kind == "number":
        unit = {"": "", ":": ", in seconds"}.get(column.unit, f", in {column.unit}")
        return SqlColumn(column.name, f"number{unit}", values)
    if column.kind == "date" and "day" in column.date_parts:
        return SqlColumn(column.name, "date, from {} to {}".format(*column.span), values)
    are_digits = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", label) for label in [profile.example, *profile.values])
    if profile.numbers and are_digits and not (profile.unread or profile.places) and profile.numbers[1] < 10**18:
        return SqlColumn(column.name, "whole number", lambda: values().cast(pa.int64()))
    # Cells that differ only in case get one spelling. Unlike in a column of numbers, "NA" may be a real value.
    return SqlColumn(
        column.name, f"text{_some_values(column)}", lambda: pc.coalesce(column.cells("label"), _as_written(column))
    )


def _some_values(column: Column) -> str:
    """Gives all of a few values. Of many it gives none, since they may be people's names or addresses."""
    profile = column.profile
    if 0 < profile.different <= _MOST_VALUES:
        values = pc.unique(pc.coalesce(column.cells("label"), _as_written(column))) if profile.blanks else None
        labels = values.drop_null().to_pylist() if values else list(profile.values) or [profile.example]
        return ": " + ", ".join(repr(label[:_LONGEST_VALUE]) for label in labels)
    if not profile.different:
        return ", empty"
    is_harmless = column.kind in ("date", "identifier") or column.variety < 0.5
    return f", {profile.different:,} different" + (
        f", such as {profile.example[:_LONGEST_VALUE]!r}" if is_harmless else ""
    )


def _loss_in(column: Column) -> str:
    profile = column.profile
    if column.kind not in ("number", "date") or "day" not in column.date_parts:
        return ""
    if profile.unread:
        return f"{profile.unread} cells could not be read and are NULL above"
    if len(profile.units) > 1:
        return f"the units differ: {', '.join(profile.units)}"
    return "it has times of day" if profile.has_times else ""


def _as_written(column: Column) -> pa.Array:
    cells = column.cells("text")
    return pc.if_else(pc.equal(cells, ""), None, cells)
