"""Finds the rows that pass a filter. A comparison with an empty cell neither holds nor fails, even under `not`."""

from datetime import date
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.schemas import Filter
from rag_core.sheets import cells
from rag_core.sheets.columns import Column
from rag_core.sheets.loading import Table


def passing(table: Table, *filters: Filter | None) -> pa.Array:
    """Returns the indexes of the rows that pass all of the filters, in order."""
    masks = [_mask(table, test) for test in filters if test]
    return pc.indices_nonzero(reduce(pc.and_kleene, masks, pa.repeat(True, len(table.rows))))


def _mask(table: Table, test: Filter) -> pa.Array:
    if test.op in ("and", "or", "not"):
        if not test.parts:
            raise InputError(say("sheets.filter_empty"))
        join = pc.and_kleene if test.op == "and" else pc.or_kleene
        joined = reduce(join, [_mask(table, part) for part in test.parts])
        return pc.invert(joined) if test.op == "not" else joined
    column = table.column(test.column)
    if test.op == "blank":
        return column.labels.is_null()
    if test.op == "range":
        return _within(column, test.low, test.high, test.excludes_low, test.excludes_high)
    if not test.values:
        raise InputError(say("sheets.filter_empty"))
    if test.op == "exceeds":
        other = table.column(test.values[0])
        if (column.kind, other.kind) not in (("date", "date"), ("number", "number")):
            raise InputError(say("sheets.not_comparable", column=column.name, value=other.name))
        return pc.greater(column.values, other.values)
    return reduce(pc.or_kleene, [_matching(column, test.op, value) for value in test.values])


def _matching(column: Column, op: str, value: str) -> pa.Array:
    if op == "month":
        if column.kind != "date" or not value.isdecimal():
            raise InputError(say("sheets.not_comparable", column=column.name, value=value))
        return pc.equal(pc.month(column.values), int(value[:2]))
    if op == "weekday":
        if column.kind != "date" or value not in set("1234567"):
            raise InputError(say("sheets.not_comparable", column=column.name, value=value))
        return pc.equal(pc.day_of_week(column.values, count_from_zero=False), int(value))
    if op == "contains":
        return pc.match_substring(column.labels, value, ignore_case=True).fill_null(False)
    if column.kind in ("number", "date"):
        return _within(column, value, value, False, False)
    return pc.equal(column.labels, column.distinct.get(cells.same_form(value), value)).fill_null(False)


def _within(column: Column, low: str | None, high: str | None, excludes_low: bool, excludes_high: bool) -> pa.Array:
    if column.kind == "number" and len(column.units) > 1 and {low, high} != {"0", None}:
        raise cells.AmbiguousError("”, “".join(column.units[:2]), "unit")
    if low is None and high is None:
        raise InputError(say("sheets.filter_empty"))
    limits = [
        (low, pc.greater if excludes_low else pc.greater_equal),
        (high, pc.less if excludes_high else pc.less_equal),
    ]
    masks = [compare(*_in_same_type(column, bound)) for bound, compare in limits if bound is not None]
    return reduce(pc.and_kleene, masks)


def _in_same_type(column: Column, bound: str) -> tuple[pa.Array, pa.Scalar]:
    """Returns the column's values and the bound in one Arrow type, so that they can be compared."""
    value = cells.as_date(bound) if column.kind == "date" else cells.as_number(bound)
    if value is None or column.kind in ("text", "flag"):
        raise InputError(say("sheets.not_comparable", column=column.name, value=bound))
    if isinstance(value, date):
        return column.values, pa.scalar(value, pa.date32())
    kind = pa.decimal256(70, max(column.values.type.scale, -int(value.as_tuple().exponent)))
    return column.values.cast(kind), pa.scalar(value, kind)
