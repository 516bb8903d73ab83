"""A question about a table, as the one typed query that is computed, and its result."""

from decimal import Decimal
from typing import Literal

from rag_core.schemas.documents import Frozen

Operation = Literal["count", "distinct", "sum", "average", "median", "highest", "lowest", "list"]
ColumnKind = Literal["flag", "date", "identifier", "number", "text"]
Period = Literal["year", "quarter", "month", "weekday"]


class Filter(Frozen):
    """`and`, `or` and `not` have `parts`. The others test one `column`.

    `is` and `contains` take any of `values`, whatever their case. `month` takes months of any year, as numbers,
    and `weekday` days of the week, from 1 for Monday. `exceeds` takes the name of another column. `range` has `low`,
    `high` or both, as numbers or as 2024-12-31.
    """

    op: Literal["and", "or", "not", "is", "contains", "blank", "range", "month", "weekday", "exceeds"]
    column: str | None = None
    values: list[str] = []
    low: str | None = None
    high: str | None = None
    excludes_low: bool = False
    excludes_high: bool = False
    parts: list["Filter"] = []

    @staticmethod
    def all_of(parts: "list[Filter]") -> "Filter | None":
        if len(parts) > 1:
            return Filter(op="and", parts=parts)
        return parts[0] if parts else None

    def conjuncts(self) -> "list[Filter]":
        return self.parts if self.op == "and" else [self]

    def columns(self) -> set[str]:
        if self.column and self.op == "exceeds":
            return {self.column, *self.values[:1]}
        return {self.column} if self.column else {name for part in self.parts for name in part.columns()}


class Group(Frozen):
    column: str
    period: Period | None = None


class GroupFilter(Frozen):
    """Keeps the groups whose figure is within these bounds."""

    low: Decimal | None = None
    high: Decimal | None = None
    excludes_low: bool = False
    excludes_high: bool = False


class Side(Frozen):
    """Some of the filtered rows, or another column of them."""

    filter: Filter | None = None
    column: str | None = None


class Comparison(Frozen):
    """The result for `first` as a percentage (share) or a multiple (ratio) of that for `second`, or less it."""

    kind: Literal["share", "ratio", "difference"]
    first: Side
    second: Side = Side()


class TableQuery(Frozen):
    """`operation` works on `column`, which a count does without. A list is in the `order` of `column`."""

    operation: Operation = "count"
    column: str | None = None
    filter: Filter | None = None
    groups: list[Group] = []
    order: Literal["ascending", "descending"] | None = None
    limit: int | None = None
    """The most results to give. Any that tie with the last are given too."""
    show: list[str] = []
    """The columns that a list shows."""
    comparison: Comparison | None = None
    times: str | None = None
    """A column by which each row's `column` is multiplied first."""
    per: str | None = None
    """A column to divide by. A sum is the one total over the other. Any other operation divides within each row."""
    having: GroupFilter | None = None

    def columns(self) -> set[str]:
        """Gives the name of every column that the query uses."""
        sides = [self.comparison.first, self.comparison.second] if self.comparison else []
        tests = filter(None, [self.filter, *(side.filter for side in sides)])
        names = [self.column, self.times, self.per, *self.show, *(group.column for group in self.groups)]
        names += [side.column for side in sides]
        return set(filter(None, names)).union(*(test.columns() for test in tests))


class TableColumn(Frozen):
    name: str
    kind: ColumnKind


class Figure(Frozen):
    group: list[str]
    value: Decimal | None
    unit: str = ""
    """A currency's sign, `%`, or `:` for a length of time in seconds."""


class Computation(Frozen):
    """What a computed answer worked out."""

    table: str
    """The id of a passage that is part of the table. A table that is made of several has their ids, joined by `+`."""
    columns: list[TableColumn]
    query: TableQuery
    figures: list[Figure]
