"""Computes a `TableQuery` over all of a table's rows with Arrow, in exact decimals."""

from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Figure, Group, Side, TableQuery
from rag_core.sheets import vocabulary
from rag_core.sheets.cells import AmbiguousError
from rag_core.sheets.columns import Column
from rag_core.sheets.filtering import passing
from rag_core.sheets.loading import Table

BLANK = "–"
_AGGREGATES = {"sum": "sum", "average": "sum", "median": "list", "highest": "max", "lowest": "min"}
_PERIODS = {"year": "%Y", "month": "%Y-%m", "weekday": "%u %a", None: "%Y-%m-%d"}


@dataclass(frozen=True)
class Outcome:
    rows: pa.Array
    """The places of those behind the result. A list's are in its order."""
    figures: list[Figure] = field(default_factory=list)
    sides: list[Figure] = field(default_factory=list)
    """The two figures of a comparison that has no groups."""


def execute(table: Table, query: TableQuery) -> Outcome:
    """Raises `InputError` for a query that does not fit the table, or a column that can be read in two ways."""
    if query.limit is not None and query.limit < 1:
        raise InputError(say("sheets.limit_too_small"))
    with localcontext(prec=80):
        if query.operation == "list":
            return Outcome(_listed(table, query))
        outcome = _compared(table, query) if query.comparison else _aggregated(table, query, Side())
    if query.order and len({figure.unit for figure in outcome.figures}) > 1:
        raise AmbiguousError("”, “".join(sorted({figure.unit for figure in outcome.figures})[:2]), "unit")
    return replace(outcome, figures=_in_order(outcome.figures, query))


def _listed(table: Table, query: TableQuery) -> pa.Array:
    rows = passing(table, query.filter)
    if not (query.order and query.column):
        return rows[: query.limit]
    column = table.column(query.column)
    if column.kind == "number" and len(units := pc.unique(_units(table, column).take(rows)).to_pylist()) > 1:
        raise AmbiguousError("”, “".join(units[:2]), "unit")
    values = (column.values if column.kind in ("number", "date") else column.labels).take(rows)
    if query.limit and len(values) - values.null_count > query.limit:
        known = values.drop_null()
        last = known.take(pc.select_k_unstable(known, query.limit, [("value", query.order)]))[-1]
        is_in = (pc.greater_equal if query.order == "descending" else pc.less_equal)(values, last)
        rows, values = rows.filter(is_in), values.filter(is_in)
    return rows.take(pc.array_sort_indices(values, order=query.order)[: len(values) - values.null_count])


def _aggregated(table: Table, query: TableQuery, side: Side) -> Outcome:
    rows, operation = passing(table, query.filter, side.filter), query.operation
    keys = {f"group {n}": _keys(table, group).take(rows) for n, group in enumerate(query.groups)}
    values, unit, function = rows, pa.repeat("", len(rows)), "count"
    if operation != "count":
        column = table.column(side.column or query.column)
        if operation == "distinct":
            values, function = column.labels.take(rows), "count_distinct"
        elif column.kind != "number":
            raise InputError(say("sheets.not_a_measure", column=column.name))
        else:
            values, unit, function = column.values.take(rows), _units(table, column).take(rows), _AGGREGATES[operation]
    data = pa.table({**keys, "unit": unit, "value": values}).filter(values.is_valid())
    data = data.sort_by("value") if function == "list" else data
    wanted = [("value", function), ([], "count_all")]
    found = data.group_by([*keys, "unit"], use_threads=False).aggregate(wanted)
    figures = [
        Figure(group=[found[key][n].as_py() for key in keys], value=_value(operation, value, count), unit=str(unit))
        for n, (value, count, unit) in enumerate(
            zip(found[f"value_{function}"], found["count_all"].to_pylist(), found["unit"].to_pylist(), strict=True)
        )
    ]
    nothing = Figure(group=[], value=Decimal(0) if operation in ("count", "distinct") else None)
    return Outcome(rows, figures or [nothing] * (not keys))


def _value(operation: str, value: Any, count: int) -> Decimal:
    if operation == "median":
        return Decimal(value[(count - 1) // 2].as_py() + value[count // 2].as_py()) / 2
    return Decimal(value.as_py()) / count if operation == "average" else Decimal(value.as_py())


def _units(table: Table, column: Column) -> pa.Array:
    """Sums of money never cross currencies, whether the cells name them or a column beside them does."""
    beside = (
        column
        for column in table.columns
        if column.kind == "text" and "currency" in vocabulary.meanings_in(column.name)
    )
    currency = next(beside, None) if not column.units and vocabulary.is_a("money", column.name) else None
    if currency and not any(name in column.name.lower() for name in currency.distinct):
        return currency.labels.fill_null("")
    return column.unit_labels if len(column.units) > 1 else pa.repeat(column.unit, len(column.cells))


def _keys(table: Table, group: Group) -> pa.Array:
    column = table.column(group.column)
    if column.kind != "date" or (group.period is None and "day" not in column.date_parts):
        return column.labels.fill_null(BLANK)
    days = column.values.dictionary_encode()
    form = _PERIODS.get(group.period, "") if "year" in column.date_parts else "%m" * (group.period == "month")
    year = "%Y " * ("year" in column.date_parts)
    names = [day.strftime(form or f"{year}Q{(day.month + 2) // 3}") for day in days.dictionary.to_pylist()]
    return pa.array(names, pa.string()).take(days.indices).fill_null(BLANK)


def _compared(table: Table, query: TableQuery) -> Outcome:
    """With no filter for its first side, a share is each group's of all groups together."""
    assert query.comparison is not None
    kind, first, second = query.comparison.kind, query.comparison.first, query.comparison.second
    of_all = kind == "share" and first == second
    one = _aggregated(table, query, first)
    other = _aggregated(table, query.model_copy(update={"groups": []}) if of_all else query, second)
    if len(units := sorted({figure.unit for figure in one.figures + other.figures if figure.value})) > 1:
        raise AmbiguousError("”, “".join(units[:2]), "unit")
    ones, others = ({tuple(figure.group): figure.value for figure in side.figures} for side in (one, other))
    absent = Decimal(0) if query.operation in ("count", "distinct", "sum") else None
    figures = []
    for group in ones if of_all else {**others, **ones}:
        a, b = (absent if value is None else value for value in (ones.get(group), others.get(() if of_all else group)))
        value = None if a is None or b is None else a - b if kind == "difference" else 100 * a / b if b else None
        figures.append(Figure(group=list(group), value=value, unit="%" if kind == "share" else "".join(units)))
    rows = one.rows if kind == "share" else pc.unique(pa.concat_arrays([one.rows, other.rows])).sort()
    return Outcome(rows, figures, [] if query.groups else [one.figures[0], other.figures[0]])


def _in_order(figures: list[Figure], query: TableQuery) -> list[Figure]:
    """Rows that have no group are no contender for the top."""
    figures = sorted(figures, key=lambda figure: (figure.group, figure.unit))
    if not (query.order and query.groups):
        return figures[: query.limit]
    ranked = [figure for figure in figures if figure.value is not None and not (query.limit and BLANK in figure.group)]
    ranked.sort(key=lambda figure: figure.value or 0, reverse=query.order == "descending")
    first = ranked[: query.limit]
    return first + [figure for figure in ranked[len(first) :] if figure.value == first[-1].value]
