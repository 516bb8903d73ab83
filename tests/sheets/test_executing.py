"""The engine against a plain loop, on seeded tables and queries."""

import random
import statistics
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest

from rag_core.errors import InputError
from rag_core.reading.tables.columns import typed_column
from rag_core.schemas import Comparison, Filter, Group, GroupFilter, Side, TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.executing import execute, rows_of
from rag_core.sheets.tables import Table

PLACES = ["North", "South", "O'Hare; DROP", "서울", None]
LOOPS = {"sum": sum, "average": statistics.mean, "median": statistics.median, "highest": max, "lowest": min}


def some_day(chance):
    return date(2024, 11, 1) + timedelta(chance.randrange(120))


def some_rows(chance):
    return [
        {
            "Place": chance.choice(PLACES[: 4 + bool(n)]),
            "Day": some_day(chance) if n < 3 or chance.random() < 0.9 else None,
            "Amount": Decimal(chance.randrange(-500, 9000)) / 100 if n < 3 or chance.random() < 0.9 else None,
            "Weight": Decimal(chance.randrange(1, 900)) / 10,
        }
        for n in range(chance.randrange(5, 60))
    ]


def as_table(rows):
    cells = [["" if cell is None else str(cell) for cell in row.values()] for row in rows]
    typed = [typed_column(name, list(column)) for name, column in zip(rows[0], zip(*cells, strict=True), strict=True)]
    return Table([Column(profile, arrays.__getitem__) for profile, arrays in typed], [])


def some_filter(chance, depth=2):
    """With a function that says True, False, or None for a comparison with an empty cell."""
    op = chance.choice(["is", "contains", "blank", "range", "month", "weekday", *["and", "or", "not"] * bool(depth)])
    if op in ("and", "or", "not"):
        parts, tests = zip(*(some_filter(chance, depth - 1) for _ in range(1 if op == "not" else 2)), strict=True)

        def joined(row):
            found, decisive = [test(row) for test in tests], op == "or"
            value = decisive if decisive in found else None if None in found else not decisive
            return value if op != "not" or value is None else not value

        return Filter(op=op, parts=list(parts)), joined
    if op == "is":
        values = chance.sample(PLACES[:4], 2)
        return Filter(op=op, column="place", values=[v.upper() for v in values]), lambda row: row["Place"] in values
    if op == "contains":
        return Filter(op=op, column="Place", values=["TH"]), lambda row: "th" in (row["Place"] or "")
    if op == "month":
        return Filter(op=op, column="Day", values=["12"]), lambda row: row["Day"] and row["Day"].month == 12
    if op == "weekday":
        return Filter(op=op, column="Day", values=["1", "7"]), lambda row: row["Day"] and row["Day"].weekday() in (0, 6)
    name = chance.choice(["Day", "Amount"])
    if op == "blank":
        return Filter(op=op, column=name), lambda row: row[name] is None
    low, high = sorted(some_day(chance) if name == "Day" else Decimal(chance.randrange(90_000)) / 1000 for _ in "ab")
    test = Filter(op=op, column=name, low=str(low), high=str(high), excludes_high=True)
    return test, lambda row: None if row[name] is None else low <= row[name] < high


def by_loop(rows, operation, group):
    groups = defaultdict(list)
    for row in rows:
        value = 1 if operation == "count" else row["Place" if operation == "distinct" else "Amount"]
        key = group and row[group]
        if value is not None:
            groups[(str(key)[: 7 if group == "Day" else 99] if key else "–",) if group else ()].append(value)
    work = (LOOPS | {"count": len, "distinct": lambda values: len(set(values))})[operation]
    return {key: round(Decimal(work(values)), 9) for key, values in groups.items()}


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_a_plain_loop(seed):
    chance = random.Random(seed)
    table = as_table(rows := some_rows(chance))
    for _ in range(40):
        (test, passes), (part, is_part) = some_filter(chance), some_filter(chance, 0)
        kept = [row for row in rows if passes(row)]
        operation, group = chance.choice(["count", "distinct", *LOOPS]), chance.choice([None, "Place", "Day"])
        query = TableQuery(
            operation=operation,
            column="Place" if operation == "distinct" else "Amount",
            filter=test,
            groups=[Group(column=group, period="month" if group == "Day" else None)] if group else [],
        )
        found = {
            tuple(figure.group): round(figure.value, 9) for figure in execute(table, query).figures if figure.value
        }
        assert found == {key: value for key, value in by_loop(kept, operation, group).items() if value}, query

        share = TableQuery(filter=test, comparison=Comparison(kind="share", first=Side(filter=part)))
        [figure] = execute(table, share).figures
        assert figure.value == (
            pytest.approx(Decimal(100 * sum(bool(is_part(row)) for row in kept)) / len(kept)) if kept else None
        )

        priced = [row for row in kept if row["Amount"] is not None]
        if priced:
            amount = TableQuery(operation="sum", column="Amount", filter=test)
            [product], [ratio] = (
                execute(table, amount.model_copy(update={by: "Weight"})).figures for by in ("times", "per")
            )
            assert product.value == sum(row["Amount"] * row["Weight"] for row in priced)
            assert ratio.value == pytest.approx(
                sum(row["Amount"] for row in priced) / sum(row["Weight"] for row in priced)
            )

        busy = TableQuery(filter=test, groups=[Group(column="Place")], having=GroupFilter(low=3, excludes_low=True))
        counts = by_loop(kept, "count", "Place")
        assert {tuple(figure.group) for figure in execute(table, busy).figures} == {
            place for place, count in counts.items() if count > 3 and place != ("–",)
        }

        top = TableQuery(operation="list", column="Amount", filter=test, order="descending", limit=3)
        amounts = sorted((row["Amount"] for row in kept if row["Amount"] is not None), reverse=True)
        listed = [rows[n]["Amount"] for n in rows_of(table, top).to_pylist()]
        assert listed == [amount for amount in amounts if amount >= amounts[:3][-1]]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (TableQuery(operation="sum", column="Place"), "holds no amounts"),
        (TableQuery(filter=Filter(op="range", column="Amount", low="much")), "cannot be compared with “much”"),
        (TableQuery(filter=Filter(op="not")), "needs a value"),
        (TableQuery(limit=0), "at least 1"),
    ],
)
def test_a_query_that_does_not_fit_is_refused_with_its_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        execute(as_table(some_rows(random.Random(0))), query)
