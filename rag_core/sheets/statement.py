"""Writes the parts of a `TableQuery` as SQL, and has DuckDB run it. No name or value of a user's enters the SQL."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.reading.tables import notation
from rag_core.reading.tables.notation import AmbiguousError
from rag_core.schemas import Filter, Group
from rag_core.sheets.columns import Column, Form
from rag_core.sheets.tables import Table
from rag_core.text import vocabulary

if TYPE_CHECKING:
    import duckdb

BLANK = "–"
_PERIODS = {"year": "%Y", "month": "%Y-%m", "weekday": "%u %a", None: "%Y-%m-%d"}
_ROWS_AT_ONCE = 122_880
_MOST_PLACES = 15


@cache
def engine() -> "duckdb.DuckDBPyConnection":
    import duckdb

    # With no folder for spilling, no cell is ever written outside the library.
    return duckdb.connect(config={"temp_directory": "", "autoinstall_known_extensions": False})


def warm_up_engine() -> None:
    """The first query imports the libraries by which DuckDB reads Arrow."""
    with engine().cursor() as cursor:
        cursor.register("sheet", pa.table({"n": [1]}).to_reader())
        cursor.sql("SELECT n FROM sheet WHERE n = $1", params=[Decimal(1)]).to_arrow_table()


class SqlStatement:
    """Gathers the arrays and the parameters that its expressions refer to. The rows are `sheet`, numbered by `n`."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._arrays: dict[tuple[Column, Form], str] = {}
        self._parameters: list[object] = []

    def run(self, sql: str) -> pa.Table:
        import duckdb

        arrays = {name: column.cells(form) for (column, form), name in self._arrays.items()}
        rows = pa.table({"n": np.arange(self._table.size, dtype=np.int32), **arrays})
        with engine().cursor() as cursor:
            cursor.register("sheet", rows.to_reader(_ROWS_AT_ONCE))
            try:
                return cursor.sql(sql, params=self._parameters).to_arrow_table()
            except (duckdb.OutOfRangeException, duckdb.ConversionException) as error:
                raise InputError(say("sheets.too_large")) from error

    def cells(self, column: Column, form: Form) -> str:
        return self._arrays.setdefault((column, form), f"c{len(self._arrays)}")

    def given(self, value: object) -> str:
        self._parameters.append(value)
        return f"${len(self._parameters)}"

    def passing(self, *tests: Filter | None) -> str:
        """A comparison with an empty cell neither holds nor fails, even under `not`."""
        return " AND ".join(f"({self._test(test)})" for test in tests if test) or "true"

    def group(self, group: Group) -> str:
        column = self._table.column(group.column)
        if column.kind != "date" or (group.period is None and "day" not in column.date_parts):
            return f"coalesce({self.cells(column, 'label')}, '{BLANK}')"
        day, has_year = self.cells(column, "value"), "year" in column.date_parts
        if group.period == "quarter":
            label = f"strftime({day}, '%Y Q') || quarter({day})" if has_year else f"'Q' || quarter({day})"
        else:
            label = f"strftime({day}, '{_PERIODS[group.period] if has_year else '%m'}')"
        return f"coalesce({label}, '{BLANK}')"

    def unit(self, column: Column) -> str:
        """Gives each row's unit, from its cell or from a currency column, so that a sum never mixes currencies."""
        if len(column.profile.units) > 1:
            return f"coalesce({self.cells(column, 'unit')}, '')"
        for other in self._table.columns if column.is_money and not column.unit else []:
            is_currency = other.kind == "text" and "currency" in vocabulary.meanings_in(other.name)
            if is_currency and not any(name in column.name.lower() for name in other.spellings):
                return f"coalesce({self.cells(other, 'label')}, '')"
        return self.given(column.unit)

    def _test(self, test: Filter) -> str:
        if test.op in ("and", "or", "not"):
            if not test.parts:
                raise InputError(say("sheets.filter_empty"))
            joined = (" AND " if test.op == "and" else " OR ").join(f"({self._test(part)})" for part in test.parts)
            return f"NOT ({joined})" if test.op == "not" else joined
        column = self._table.column(test.column)
        if test.op == "blank":
            return f"{self.cells(column, 'label')} IS NULL"
        if test.op == "range":
            return self._within(column, test)
        if not test.values:
            raise InputError(say("sheets.filter_empty"))
        if test.op == "exceeds":
            other = self._table.column(test.values[0])
            if (column.kind, other.kind) not in (("date", "date"), ("number", "number")):
                raise _not_comparable(column, other.name)
            return f"{self.cells(column, 'value')} > {self.cells(other, 'value')}"
        if test.op == "is" and column.kind not in ("number", "date"):
            labels = ", ".join(map(self.given, _labels_like(column, test.values)))
            return f"coalesce({self.cells(column, 'label')} IN ({labels}), false)"
        return " OR ".join(self._matching(column, test.op, value) for value in test.values)

    def _matching(self, column: Column, op: str, value: str) -> str:
        if op == "contains":
            return f"coalesce(contains(lower({self.cells(column, 'label')}), lower({self.given(value)})), false)"
        if op == "is":
            return self._within(column, Filter(op="range", low=value, high=value))
        if column.kind != "date" or value.lstrip("0") not in map(str, range(1, 13 if op == "month" else 8)):
            raise _not_comparable(column, value)
        return f"{'month' if op == 'month' else 'isodow'}({self.cells(column, 'value')}) = {int(value)}"

    def _within(self, column: Column, test: Filter) -> str:
        if column.kind == "number" and len(column.profile.units) > 1 and not {test.low, test.high} <= {"0", None}:
            raise AmbiguousError("”, “".join(column.profile.units[:2]), "unit")
        if test.low is None and test.high is None:
            raise InputError(say("sheets.filter_empty"))
        limits = [(test.low, ">" if test.excludes_low else ">="), (test.high, "<" if test.excludes_high else "<=")]
        cells = self.cells(column, "value")
        return " AND ".join(
            f"{cells} {sign} {self.given(_bound(column, text))}" for text, sign in limits if text is not None
        )


def _bound(column: Column, text: str) -> date | Decimal:
    value = notation.as_date(text) if column.kind == "date" else notation.as_number(text)
    if value is None or column.kind in ("text", "flag"):
        raise _not_comparable(column, text)
    if isinstance(value, date):
        return value
    places = min(max(0, -int(value.as_tuple().exponent)), max(_MOST_PLACES, column.profile.places))
    return Decimal(f"{value:.{places}f}")


def _labels_like(column: Column, values: list[str]) -> list[str]:
    """Gives the column's own spelling of each value. One that the profile lacks is looked for in the cells."""
    labels = [column.spellings.get(notation.same_form(value), value) for value in values]
    if len(column.profile.values) < column.profile.different:
        cells = column.cells("label")
        labels += pc.unique(cells.filter(pc.is_in(pc.utf8_lower(cells), pc.utf8_lower(pa.array(values))))).to_pylist()
    return labels


def _not_comparable(column: Column, value: str) -> InputError:
    return InputError(say("sheets.not_comparable", column=column.name, value=value))
