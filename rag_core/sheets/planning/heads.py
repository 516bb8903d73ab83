"""Lists what a linking may ask to have computed, apart from its conditions."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rag_core.schemas import Comparison, Group, Side, TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.doubts import EACH_ITS_OWN
from rag_core.sheets.planning.links import Linking

_MOST_ASSUMED = 6
_MOST_GROUPS = 2


class Head(NamedTuple):
    query: TableQuery
    choices: tuple[str, ...] = ()
    assumed: tuple[Column, ...] = ()


class _Amount(NamedTuple):
    fields: dict[str, Any]
    choice: str
    assumed: tuple[Column, ...] = ()


def heads_of(linking: Linking, roles: Mapping[Column, str], alternatives: list[Column]) -> Iterator[Head]:
    """`alternatives` are the columns of which the question names several values."""
    measures = [column for column, role in roles.items() if role == "measure"]
    named = [Group(column=column.name) for column, role in roles.items() if role == "label"]
    periods = [
        Group(column=one.link.column.name, period=one.link.detail)
        for one in linking.of_kind("period")
        if one.link.column
    ]
    groups = [group for group in named if all(group.column != period.column for period in periods)] + periods
    if not periods:
        yield from _lists(linking, measures, [group.column for group in groups])
    if any(column.kind != "number" for column in measures):
        return
    yield from _aggregates(linking, measures, groups)
    if groups:
        return
    for column in alternatives if linking.of_kind("top", "bottom", "than", "by") else []:
        for head in _aggregates(linking, measures, [Group(column=column.name)]):
            yield head._replace(choices=(*head.choices, "groups its alternatives"))
    if linking.of_kind("top", "bottom", "having") and linking.of_kind("who", "which", "which_after"):
        repeating = [
            column for column in linking.table.columns if column.kind == "text" and column.variety < EACH_ITS_OWN
        ]
        for column in repeating[:_MOST_ASSUMED]:
            for head in _aggregates(linking, measures, [Group(column=column.name)]):
                yield head._replace(assumed=(*head.assumed, column))


def _order(linking: Linking) -> dict[str, Any]:
    cues, limits = linking.of_kind("top", "bottom"), linking.of_kind("limit")
    if not cues:
        return {}
    is_sorting = any(word in cue.span.text for cue in cues for word in ("scending", "순"))
    limit = limits[0].link.detail if limits else None if is_sorting else 1
    return {"order": "descending" if cues[-1].kind == "top" else "ascending", "limit": limit}


def _amounts(linking: Linking, measures: list[Column]) -> Iterator[_Amount]:
    if len(measures) == 1:
        yield _Amount({"column": measures[0].name}, "one measure")
    elif len(measures) == 2:
        first, second = (column.name for column in measures)
        if linking.of_kind("times"):
            yield _Amount({"column": first, "times": second}, "product")
        if linking.of_kind("share") and measures[0].unit == measures[1].unit:
            for part, whole, choice in ((first, second, "first of second"), (second, first, "second of first")):
                sides = Comparison(kind="share", first=Side(column=part), second=Side(column=whole))
                yield _Amount({"comparison": sides}, choice)
        elif linking.of_kind("per", "share"):
            yield _Amount({"column": first, "per": second}, "first per second")
            yield _Amount({"column": second, "per": first}, "second per first")
        if linking.of_kind("difference"):
            sides = Comparison(kind="difference", first=Side(column=first), second=Side(column=second))
            yield _Amount({"comparison": sides}, "first minus second")
    elif not measures:
        numbers = [column for column in linking.table.columns if column.kind == "number"]
        is_only_one = len(numbers) == 1 and not linking.of_kind("count")
        for column in numbers[:_MOST_ASSUMED]:
            yield _Amount(
                {"column": column.name},
                "only measure" if is_only_one else "assumed measure",
                () if is_only_one else (column,),
            )


def _aggregates(linking: Linking, measures: list[Column], groups: list[Group]) -> Iterator[Head]:
    order = _order(linking)
    having = next((one.link.detail for one in linking.of_kind("having")), None)

    def grouped(operation: str, by: list[Group], amount: _Amount) -> Iterator[Head]:
        if len(by) <= _MOST_GROUPS and (by or not (order or having)):
            query = TableQuery.model_validate(
                {"operation": operation, "groups": by, "having": having, **order, **amount.fields}
            )
            yield Head(query, (amount.choice,), amount.assumed)

    stated = [one.kind for one in linking.of_kind("average", "median")][:1]
    if not measures and not stated:
        yield from grouped("count", groups, _Amount({}, "no measure"))
        for n, target in enumerate(groups):
            if not target.period:
                others = [group for group in groups if group is not target]
                yield from grouped("distinct", others, _Amount({"column": target.column}, f"distinct of label {n}"))
    for amount in _amounts(linking, measures):
        for operation in stated or (["sum"] if linking.of_kind("sum", "share") else ["sum", "average"]):
            yield from grouped(operation, groups, amount)
        if (
            order
            and not stated
            and not linking.of_kind("limit")
            and len(groups) <= _MOST_GROUPS
            and "column" in amount.fields
        ):
            extreme = "highest" if order["order"] == "descending" else "lowest"
            query = TableQuery.model_validate(
                {"operation": extreme, "groups": groups, "having": having, **amount.fields}
            )
            if groups or not having:
                yield Head(query, (amount.choice,), amount.assumed)


def _lists(linking: Linking, measures: list[Column], labels: list[str]) -> Iterator[Head]:
    if linking.of_kind("average", "median", "share", "ratio", "difference", "having"):
        return
    show = [*labels, *(column.name for column in measures)]
    order = _order(linking)
    if not order:
        yield Head(TableQuery(operation="list", show=show), ("shows columns" if show else "shows rows",))
        return
    for amount in _amounts(linking, measures):
        fields = {
            "operation": "list",
            **order,
            **amount.fields,
            "show": list(dict.fromkeys([*show, amount.fields["column"]])) if labels else [],
        }
        yield Head(TableQuery.model_validate(fields), (amount.choice,), amount.assumed)
    ranked = next((one.link.column for one in linking.of_kind("top", "bottom") if one.link.column), None)
    for column in measures if len(measures) == 2 else []:
        if ranked in (None, column):
            fields = {
                "operation": "list",
                **order,
                "column": column.name,
                "show": [name for name in show if name != column.name],
            }
            yield Head(TableQuery.model_validate(fields), (f"ranks by measure {measures.index(column)}",))
