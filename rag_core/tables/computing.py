"""Carries a computation out, in exact decimals."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from rag_core.tables.cells import BLANKS, same_form
from rag_core.tables.questions import Computation

_FUNCTIONS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "sum": lambda numbers: sum(numbers, Decimal(0)),
    "average": statistics.mean,
    "median": statistics.median,
    "highest": max,
    "lowest": min,
}


@dataclass(frozen=True)
class Outcome:
    rows: list[int]
    """Those that passed the filters."""
    results: dict[str, Decimal | None]
    """By group; under "" when there are no groups. None where there was no number to work on."""
    unreadable: list[str]
    """Cells that should have held a number or a date, and were left out."""


def compute(computation: Computation) -> Outcome:
    """Raises `AmbiguousError` for a column that could be read in two ways."""
    table, measure = computation.table, computation.measure
    rows = [row for row in range(len(table.rows)) if all(each.passes(row) for each in computation.filters)]
    groups: dict[str, list[int]] = {} if computation.group else {"": []}
    for row in rows:
        groups.setdefault(_group_of(row, computation), []).append(row)
    results = {name: _result(groups[name], computation) for name in sorted(groups)}
    if computation.extreme and (known := [value for value in results.values() if value is not None]):
        results = {name: value for name, value in results.items() if value == _FUNCTIONS[computation.extreme](known)}
        rows = sorted(row for name in results for row in groups[name])
    used = {each.column: range(len(table.rows)) for each in computation.filters} | ({measure: rows} if measure else {})
    unreadable = [
        column.cells[row]
        for column, within in used.items()
        if column.kind in ("number", "date")
        for row in within
        if (column.numbers if column.kind == "number" else column.dates)[row] is None
    ]
    return Outcome(rows, results, unreadable)


def _group_of(row: int, computation: Computation) -> str:
    column = computation.group
    if column is None:
        return ""
    if column.kind == "date" and (day := column.dates[row]):
        return day.isoformat()[: {"year": 4, "month": 7, None: 10}[computation.period]]
    return column.distinct.get(same_form(column.cells[row]), "–")


def _result(rows: list[int], computation: Computation) -> Decimal | None:
    measure = computation.measure
    if measure is None:
        return Decimal(len(rows))
    if computation.operation == "distinct":
        return Decimal(len({same_form(measure.cells[row]) for row in rows} - BLANKS))
    numbers = [number for row in rows if (number := measure.numbers[row]) is not None]
    return _FUNCTIONS[computation.operation](numbers) if numbers else None
