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
    """The indexes of the rows behind the result. For a list, they are in the list's order."""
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
    if column.kind == "number":
        units = pc.unique(_units(table, column).take(rows)).to_pylist()
        if len(units) > 1:
            raise AmbiguousError("”, “".join(units[:2]), "unit")
    values = (column.values if column.kind in ("number", "date") else column.labels).take(rows)
    if query.limit and len(values) - values.null_count > query.limit:
        known = values.drop_null()
        last = known.take(pc.select_k_unstable(known, query.limit, [("value", query.order)]))[-1]
        compare = pc.greater_equal if query.order == "descending" else pc.less_equal
        is_in = compare(values, last)  # Rows that tie with the last are listed too.
        rows, values = rows.filter(is_in), values.filter(is_in)
    return rows.take(pc.array_sort_indices(values, order=query.order)[: len(values) - values.null_count])


def _aggregated(table: Table, query: TableQuery, side: Side) -> Outcome:
    rows = passing(table, query.filter, side.filter)
    operation = query.operation
    keys = {f"group {index}": _keys(table, group).take(rows) for index, group in enumerate(query.groups)}
    values = rows
    units = pa.repeat("", len(rows))
    function = "count"
    if operation != "count":
        column = table.column(side.column or query.column)
        if operation == "distinct":
            values = column.labels.take(rows)
            function = "count_distinct"
        elif column.kind != "number":
            raise InputError(say("sheets.not_a_measure", column=column.name))
        else:
            values = column.values.take(rows)
            units = _units(table, column).take(rows)
            function = _AGGREGATES[operation]

    data = pa.table({**keys, "unit": units, "value": values}).filter(values.is_valid())
    if function == "list":  # A median is read from the middle of a sorted list.
        data = data.sort_by("value")
    aggregates = [("value", function), ([], "count_all")]
    grouped = data.group_by([*keys, "unit"], use_threads=False).aggregate(aggregates)
    results = zip(
        grouped[f"value_{function}"], grouped["count_all"].to_pylist(), grouped["unit"].to_pylist(), strict=True
    )
    figures = []
    for index, (value, count, unit) in enumerate(results):
        labels = [grouped[key][index].as_py() for key in keys]
        figures.append(Figure(group=labels, value=_value(operation, value, count), unit=str(unit)))
    if not figures and not keys:
        figures.append(Figure(group=[], value=Decimal(0) if operation in ("count", "distinct") else None))
    return Outcome(rows, figures)


def _value(operation: str, value: Any, count: int) -> Decimal:
    if operation == "median":
        return Decimal(value[(count - 1) // 2].as_py() + value[count // 2].as_py()) / 2
    return Decimal(value.as_py()) / count if operation == "average" else Decimal(value.as_py())


def _units(table: Table, column: Column) -> pa.Array:
    """Returns each row's unit, from its cell or from a currency column, so that a sum never mixes currencies."""
    currency_columns = (
        sibling
        for sibling in table.columns
        if sibling.kind == "text" and "currency" in vocabulary.meanings_in(sibling.name)
    )
    currency = next(currency_columns, None) if not column.units and vocabulary.is_a("money", column.name) else None
    if currency and not any(name in column.name.lower() for name in currency.distinct):
        return currency.labels.fill_null("")
    return column.unit_labels if len(column.units) > 1 else pa.repeat(column.unit, len(column.cells))


def _keys(table: Table, group: Group) -> pa.Array:
    """Returns the label of the group that each row falls in."""
    column = table.column(group.column)
    if column.kind != "date" or (group.period is None and "day" not in column.date_parts):
        return column.labels.fill_null(BLANK)
    days = column.values.dictionary_encode()
    if "year" in column.date_parts:
        form = _PERIODS.get(group.period, "")
        year = "%Y "
    else:
        form = "%m" if group.period == "month" else ""
        year = ""
    # `strftime` has no code for a quarter, so an empty form stands for one.
    names = [day.strftime(form or f"{year}Q{(day.month + 2) // 3}") for day in days.dictionary.to_pylist()]
    return pa.array(names, pa.string()).take(days.indices).fill_null(BLANK)


def _compared(table: Table, query: TableQuery) -> Outcome:
    """Computes a share or a difference. A share whose sides are the same is each group's share of all groups."""
    assert query.comparison is not None
    comparison = query.comparison
    is_share = comparison.kind == "share"
    of_all = is_share and comparison.first == comparison.second
    first = _aggregated(table, query, comparison.first)
    second = _aggregated(table, query.model_copy(update={"groups": []}) if of_all else query, comparison.second)
    units = sorted({figure.unit for figure in first.figures + second.figures if figure.value})
    if len(units) > 1:
        raise AmbiguousError("”, “".join(units[:2]), "unit")

    first_values = {tuple(figure.group): figure.value for figure in first.figures}
    second_values = {tuple(figure.group): figure.value for figure in second.figures}
    groups = first_values if of_all else {**second_values, **first_values}
    absent = Decimal(0) if query.operation in ("count", "distinct", "sum") else None
    figures = []
    for group in groups:
        pair = (first_values.get(group), second_values.get(() if of_all else group))
        first_value, second_value = (absent if value is None else value for value in pair)
        result = _share_or_difference(first_value, second_value, is_share=is_share)
        figures.append(Figure(group=list(group), value=result, unit="%" if is_share else "".join(units)))
    rows = first.rows if is_share else pc.unique(pa.concat_arrays([first.rows, second.rows])).sort()
    return Outcome(rows, figures, [] if query.groups else [first.figures[0], second.figures[0]])


def _share_or_difference(first: Decimal | None, second: Decimal | None, *, is_share: bool) -> Decimal | None:
    if first is None or second is None:
        return None
    if is_share:
        return 100 * first / second if second else None
    return first - second


def _in_order(figures: list[Figure], query: TableQuery) -> list[Figure]:
    """Sorts the figures and applies the limit. A ranking keeps ties, and one with a limit leaves out blank groups."""
    figures = sorted(figures, key=lambda figure: (figure.group, figure.unit))
    if not (query.order and query.groups):
        return figures[: query.limit]
    ranked = [figure for figure in figures if figure.value is not None and not (query.limit and BLANK in figure.group)]
    ranked.sort(key=lambda figure: figure.value or 0, reverse=query.order == "descending")
    top = ranked[: query.limit]
    return top + [figure for figure in ranked[len(top) :] if figure.value == top[-1].value]
