"""Computes a `TableQuery` over all of a table's rows. DuckDB adds in exact decimals, and the last division is ours."""

from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from typing import Any, NamedTuple

import pyarrow as pa

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.reading.tables.notation import AmbiguousError
from rag_core.schemas import Figure, Filter, GroupFilter, Side, TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.statement import BLANK, SqlStatement
from rag_core.sheets.tables import Table

# Each gives what is divided, and what it is divided by. DuckDB's own mean is a float, and its median is rounded.
_AGGREGATES = {
    "count": ("count(*)", "1"),
    "distinct": ("count(DISTINCT amount)", "1"),
    "sum": ("sum(amount)", "1"),
    "average": ("sum(amount)", "count(*)"),
    "median": ("quantile_disc(amount, 0.5) - quantile_disc(-amount, 0.5)", "2"),
    "highest": ("max(amount)", "1"),
    "lowest": ("min(amount)", "1"),
}
_IN_A_WHOLE = {"%": 100, ":": 3600}
"""As a factor or a divisor, a percentage is a fraction and a length of time is in hours."""


@dataclass(frozen=True)
class Outcome:
    figures: list[Figure]
    sides: list[Figure] = field(default_factory=list)
    """The two figures of a comparison that has no groups."""


class _Amount(NamedTuple):
    """What is measured in each row, as SQL."""

    value: str
    unit: str = "''"
    divisor: str = ""
    scale: tuple[int, int] = (1, 1)


def execute(table: Table, query: TableQuery) -> Outcome:
    """Raises `InputError` for a query that does not fit the table, or a column that can be read in two ways."""
    if query.limit is not None and query.limit < 1:
        raise InputError(say("sheets.limit_too_small"))
    if query.operation == "list":
        return Outcome([])
    with localcontext(prec=80):
        outcome = _compared(table, query) if query.comparison else Outcome(_aggregated(table, query, Side()))
    if query.order or query.having:
        _check_one_unit([figure.unit for figure in outcome.figures])
    kept = [figure for figure in outcome.figures if not query.having or _is_within(figure, query.having)]
    return replace(outcome, figures=_in_order(kept, query))


def rows_of(table: Table, query: TableQuery) -> pa.Array:
    """Gives the numbers of the rows behind a result. A list's are in its order, with any that tie with the last."""
    statement = SqlStatement(table)
    passing = statement.passing(query.filter, _on_either_side(query))
    if not (query.operation == "list" and query.order and query.column):
        rows = statement.run(f"SELECT n FROM sheet WHERE {passing}")["n"].combine_chunks()
        return rows[: query.limit] if query.operation == "list" else rows
    column = table.column(query.column)
    if column.kind == "number":
        amount = _amount(statement, table, query, column)
    else:
        amount = _Amount(statement.cells(column, "value" if column.kind == "date" else "label"))
    value = f"{amount.value} / nullif({amount.divisor}, 0)" if amount.divisor else amount.value
    direction = "DESC" if query.order == "descending" else "ASC"
    last = f"SELECT amount FROM known ORDER BY amount {direction} LIMIT {int(query.limit or table.size)}"
    ranked = statement.run(
        f"WITH known AS MATERIALIZED (SELECT n, {value} AS amount, {amount.unit} AS unit FROM sheet"
        f" WHERE {passing} AND {value} IS NOT NULL)"
        f" SELECT n, (SELECT [min(unit), max(unit)] FROM known) AS units FROM known"
        f" WHERE amount IN ({last}) ORDER BY amount {direction}, n"
    )
    _check_one_unit(ranked["units"][0].as_py() if len(ranked) else [])
    return ranked["n"].combine_chunks()


def _on_either_side(query: TableQuery) -> Filter | None:
    if not query.comparison:
        return None
    first, second = query.comparison.first.filter, query.comparison.second.filter
    if query.comparison.kind == "share" and not second:
        return first
    return Filter(op="or", parts=[first, second]) if first and second else None


def _amount(statement: SqlStatement, table: Table, query: TableQuery, column: Column) -> _Amount:
    times, per = (table.column(name) if name else None for name in (query.times, query.per))
    for used in filter(None, [column, times, per]):
        if used.kind != "number":
            raise InputError(say("sheets.not_a_measure", column=used.name))
    value, priced, above, below = statement.cells(column, "value"), column, 1, 1
    if times:
        value = f"{value} * {statement.cells(times, 'value')}"
        priced, factor = (times, column) if times.is_money and not column.is_money else (column, times)
        _check_one_unit(factor.profile.units)
        below = _IN_A_WHOLE.get(factor.unit, 1)
    if not per:
        return _Amount(value, statement.unit(priced), "", (above, below))
    _check_one_unit(per.profile.units)
    if per.unit == priced.unit != "":
        return _Amount(value, "''", statement.cells(per, "value"), (above, below))
    return _Amount(value, statement.unit(priced), statement.cells(per, "value"), (_IN_A_WHOLE.get(per.unit, 1), below))


def _aggregated(table: Table, query: TableQuery, side: Side) -> list[Figure]:
    statement = SqlStatement(table)
    if query.operation == "count":
        amount = _Amount("n")
    elif query.operation == "distinct":
        amount = _Amount(statement.cells(table.column(side.column or query.column), "label"))
    else:
        amount = _amount(statement, table, query, table.column(side.column or query.column))
    value, (above, below) = amount.value, _AGGREGATES[query.operation]
    if amount.divisor and query.operation == "sum":
        below = "sum(divisor)"
    elif amount.divisor:
        value = f"{value} / nullif({amount.divisor}, 0)"
    groups = "".join(f"{statement.group(group)} AS group{n}, " for n, group in enumerate(query.groups))
    names = "".join(f"group{n}, " for n in range(len(query.groups)))
    results = statement.run(
        f"SELECT {names}unit, {above} AS above, {below} AS below FROM ("
        f"SELECT {groups}{amount.unit} AS unit, {value} AS amount, {amount.divisor or 1} AS divisor FROM sheet"
        f" WHERE {statement.passing(query.filter, side.filter)}"
        f") WHERE amount IS NOT NULL AND divisor IS NOT NULL GROUP BY {names}unit"
    )
    figures = [_figure(list(result.values()), amount.scale) for result in results.to_pylist()]
    if figures or query.groups:
        return figures
    return [Figure(group=[], value=Decimal(0) if query.operation in ("count", "distinct") else None)]


def _figure(result: list[Any], scale: tuple[int, int]) -> Figure:
    *labels, unit, above, below = result
    exact = Decimal(f"{above:.15g}") if isinstance(above, float) else Decimal(above)
    return Figure(group=labels, value=exact * scale[0] / (below * scale[1]) if below else None, unit=unit)


def _compared(table: Table, query: TableQuery) -> Outcome:
    """A share whose sides are the same is each group's share of all groups."""
    assert query.comparison is not None
    comparison = query.comparison
    of_all = comparison.kind == "share" and comparison.first == comparison.second
    first = _aggregated(table, query, comparison.first)
    second = _aggregated(table, query.model_copy(update={"groups": []}) if of_all else query, comparison.second)
    units = [figure.unit for figure in first + second if figure.value]
    _check_one_unit(units)

    first_values = {tuple(figure.group): figure.value for figure in first}
    second_values = {tuple(figure.group): figure.value for figure in second}
    groups = first_values if of_all else {**second_values, **first_values}
    absent = Decimal(0) if query.operation in ("count", "distinct", "sum") else None
    unit = {"share": "%", "ratio": "", "difference": "".join(units[:1])}[comparison.kind]
    figures = []
    for group in groups:
        pair = (first_values.get(group), second_values.get(() if of_all else group))
        first_value, second_value = (absent if value is None else value for value in pair)
        figures.append(Figure(group=list(group), value=_against(first_value, second_value, comparison.kind), unit=unit))
    return Outcome(figures, [] if query.groups else [first[0], second[0]])


def _check_one_unit(units: list[str]) -> None:
    if len(set(units)) > 1:
        raise AmbiguousError("”, “".join(sorted(set(units))[:2]), "unit")


def _is_within(figure: Figure, bounds: GroupFilter) -> bool:
    if figure.value is None or BLANK in figure.group:
        return False
    is_above = (
        bounds.low is None or figure.value > bounds.low or (figure.value == bounds.low and not bounds.excludes_low)
    )
    is_below = (
        bounds.high is None or figure.value < bounds.high or (figure.value == bounds.high and not bounds.excludes_high)
    )
    return is_above and is_below


def _against(first: Decimal | None, second: Decimal | None, kind: str) -> Decimal | None:
    if first is None or second is None:
        return None
    if kind == "difference":
        return first - second
    return (100 if kind == "share" else 1) * first / second if second else None


def _in_order(figures: list[Figure], query: TableQuery) -> list[Figure]:
    """Sorts the figures and applies the limit. A ranking keeps ties, and one with a limit leaves out blank groups."""
    figures = sorted(figures, key=lambda figure: (figure.group, figure.unit))
    if not (query.order and query.groups):
        return figures[: query.limit]
    ranked = [figure for figure in figures if figure.value is not None and not (query.limit and BLANK in figure.group)]
    ranked.sort(key=lambda figure: figure.value or 0, reverse=query.order == "descending")
    top = ranked[: query.limit]
    return top + [figure for figure in ranked[len(top) :] if figure.value == top[-1].value]
