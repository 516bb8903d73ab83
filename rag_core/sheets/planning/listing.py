"""Step two: lists the well-typed queries that a linking allows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Literal

from rag_core.schemas import Comparison, Filter, Group, Side, TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.conditions import Condition, as_filter, conditions_of, presence_of
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.heads import heads_of
from rag_core.sheets.planning.links import Linking, QueryReading

_MOST_CASTS = 40
_GROUPING = {"by", "by_after", "having", "than"}


def readings_of(linking: Linking, earlier: QueryReading | None) -> Iterator[QueryReading]:
    """`earlier` is the reading of the question before, if that was about the same table."""
    for roles in islice(_casts(linking), _MOST_CASTS):
        named = {one.link.column for one in linking.placed}
        assumed = tuple(column for column in roles if column not in named)
        for conditions, choices in conditions_of(linking, roles):
            alternatives = [condition.column for condition in conditions if len(condition.tests) > 1]
            for head in heads_of(linking, roles, alternatives):
                for query, choice in _filtered(head.query, conditions, linking):
                    reading = QueryReading(
                        linking, query, roles, (*choices, *head.choices, *choice), head.assumed + assumed
                    )
                    if _is_well_typed(reading):
                        yield from _after(earlier, reading) if earlier else [reading]
            if earlier and not linking.of_kind("count", "share", "ratio", "difference", "having"):
                yield from _same_again(earlier, linking, roles, as_filter(conditions, linking), tuple(choices))


def _casts(linking: Linking) -> Iterator[dict[Column, str]]:
    """Yields each way to give the named columns their roles."""
    named = dict.fromkeys(one.link.column for one in linking.of_kind("name", "top", "bottom") if one.link.column)
    for roles in product(*(_roles(column, linking) for column in named)):
        cast = dict(zip(named, roles, strict=True))
        compared = [column.kind for column, role in cast.items() if role == "compared"]
        is_compared = len(compared) == 2 and len(set(compared)) == 1
        if is_compared if linking.of_kind("more") and not linking.of_kind("difference") else not compared:
            yield cast
        elif compared == ["number"] and linking.of_kind("more"):  # "Over budget" does not say what is over it.
            others = [column for column in linking.table.columns if column.kind == "number" and column not in cast]
            yield from ({other: "compared", **cast} for other in others)


def _roles(column: Column, linking: Linking) -> list[str]:
    """An anchor only says which column a condition or a period is about."""
    kinds = {one.kind for one in linking.placed if one.link.column is column}
    if kinds & {"top", "bottom"}:
        return ["measure"]
    roles = ["measure", "label"] if column.kind == "number" else ["label"]
    if column.kind == "number" and (column.profile.different > 30 or not linking.of_kind("by", "by_after", "which")):
        roles.remove("label")
    if column.kind == "date" and linking.of_kind("top", "bottom"):
        roles.append("measure")
    if kinds & {"condition", "period"}:
        return ["anchor", *roles]
    if presence_of(column):
        roles.append("present")
    if column.kind in ("number", "date") and linking.of_kind("more"):
        roles.append("compared")
    return roles if column.kind in ("number", "flag") else [*roles, "ignored"]


def _filtered(
    query: TableQuery, conditions: list[Condition], linking: Linking
) -> Iterator[tuple[TableQuery, list[str]]]:
    """Gives a query its filter. A comparison takes its sides from the conditions, in every way."""

    def compared(rest: list[Condition], comparison: Comparison | None) -> TableQuery:
        return query.model_copy(update={"filter": as_filter(rest, linking), "comparison": comparison})

    if query.comparison or query.per or not linking.of_kind("share", "ratio", "difference"):
        yield compared(conditions, query.comparison), []
    elif cues := linking.of_kind("ratio") or linking.of_kind("difference"):
        kind: Literal["ratio", "difference"] = "ratio" if cues[0].kind == "ratio" else "difference"
        for condition in conditions:
            if len(condition.tests) == 2:
                first, second = reversed(condition.tests) if LESS.search(cues[0].span.text) else condition.tests
                sides = Comparison(kind=kind, first=Side(filter=first), second=Side(filter=second))
                yield compared([other for other in conditions if other is not condition], sides), [kind]
    else:
        if query.groups:
            yield (
                compared(conditions, Comparison(kind="share", first=Side())),
                [f"share of all, {min(1, len(conditions))}"],
            )
        for part, whole, choice in _splits(conditions, linking):
            yield compared(whole, Comparison(kind="share", first=Side(filter=as_filter(part, linking)))), choice


def _splits(
    conditions: list[Condition], linking: Linking
) -> Iterator[tuple[list[Condition], list[Condition], list[str]]]:
    if conditions:
        yield conditions, [], [f"share of {min(2, len(conditions))} in all"]
    for n in range(1, len(conditions)):
        between = linking.placed[conditions[n - 1].last + 1 : conditions[n].first + 1]
        marks = sorted({*(one.kind for one in between[:-1]), *(one.glue for one in between)} - {""}) or ["nothing"]
        yield conditions[n:], conditions[:n], ["part last", *(f"part last, after {mark}" for mark in marks)]
        yield conditions[:n], conditions[n:], ["part first", *(f"part first, before {mark}" for mark in marks)]


def _is_well_typed(reading: QueryReading) -> bool:
    """Says whether the query does what each cue calls for, and means something for its table."""
    linking, query = reading.linking, reading.query
    cues = {one.kind for one in linking.placed}
    if query.operation == "average" and query.comparison and query.comparison.kind == "share":
        return False
    if (
        ("times" in cues and not query.times)
        or ("per" in cues and not query.per and not _is_one_of_another(query))
        or "including" in cues
    ):
        return False
    if ("limit" in cues and not query.limit) or {"top", "bottom"} <= cues or {"average", "median"} <= cues:
        return False
    if cues & {"share", "ratio", "difference"} and not (query.comparison or query.per):
        return False
    if "than" in cues and not (query.comparison or query.groups or "more" in cues):
        return False
    if query.comparison and "groups its alternatives" in reading.choices:
        return False
    if "distinct" in cues and query.operation != "distinct":
        return False
    if not query.groups and any(one.span.text.startswith("별") for one in linking.of_kind("by_after")):
        return False
    if any(one.link.how == "comparative" for one in linking.placed) and not (query.groups or "limit" in cues):
        return False
    if query.groups and query.order and "than" in cues and "groups its alternatives" not in reading.choices:
        return False
    # Groups of one row each make sense only if they are asked for, or ranked by an amount.
    if _has_a_group_for_each_row(reading) and (query.operation == "count" if query.order else not cues & _GROUPING):
        return False
    if query.operation == "list" and not (query.filter or query.order or query.show):
        return False
    # Where months were turned into rows, a count of those rows is no count of anything.
    return not linking.table.month_column or (
        query.operation != "count" and linking.table.month_column.name in query.columns()
    )


def _has_a_group_for_each_row(reading: QueryReading) -> bool:
    return any(not group.period and reading.table.column(group.column).variety == 1 for group in reading.query.groups)


def _is_one_of_another(query: TableQuery) -> bool:
    return bool(query.comparison and query.comparison.kind == "share" and query.comparison.second.column)


def _after(before: QueryReading, reading: QueryReading) -> Iterator[QueryReading]:
    """A question that follows another may stand alone, or be about the same rows."""
    earlier = before.query
    if not reading.linking.of_kind("refer"):
        yield replace(reading, choices=(*reading.choices, "stands alone"))
    same = [
        f"same {name}" for name in ("operation", "column") if getattr(reading.query, name) == getattr(earlier, name)
    ]
    assumed = tuple(column for column in reading.assumed if column.name != earlier.column)
    query = reading.query.model_copy(update={"filter": _merged(earlier.filter, reading.query.filter)})
    yield replace(reading, query=query, choices=(*reading.choices, "narrows", *same), assumed=assumed, follows=before)


def _same_again(
    before: QueryReading, linking: Linking, roles: dict[Column, str], test: Filter | None, choices: tuple[str, ...]
) -> Iterator[QueryReading]:
    """A question such as "And for March?" or "by region" changes one part of the query before it."""
    earlier = before.query
    measures = [column.name for column, role in roles.items() if role == "measure" and column.kind == "number"]
    groups = [Group(column=column.name) for column, role in roles.items() if role == "label"]
    groups += [
        Group(column=one.link.column.name, period=one.link.detail)
        for one in linking.of_kind("period")
        if one.link.column
    ]
    changes: dict[str, object] = {"filter": _merged(earlier.filter, test)}
    side = earlier.comparison and earlier.comparison.first.filter
    if earlier.comparison and side and test and test.columns() <= side.columns():
        changes = {"comparison": earlier.comparison.model_copy(update={"first": Side(filter=test)})}
    if earlier.operation == "list" and (measures or groups):
        changes["show"] = [*(group.column for group in groups), *measures]
    elif (
        groups
        and earlier.operation in ("highest", "lowest")
        and not (earlier.groups or linking.of_kind("by", "by_after"))
    ):
        # "Whose was it?" asks about the row that had the extreme.
        order = "descending" if earlier.operation == "highest" else "ascending"
        changes |= {"operation": "list", "order": order, "limit": 1, "show": [group.column for group in groups]}
    elif measures and (len(measures) > 1 or earlier.operation in ("count", "distinct")):
        return
    else:
        changes |= {"column": measures[0] if measures else earlier.column, "groups": groups or earlier.groups}
    operation = _new_operation(earlier, linking)
    changes |= operation or {}
    if operation is not None and (test or measures or groups or operation):
        yield QueryReading(linking, earlier.model_copy(update=changes), roles, (*choices, "same again"), follows=before)


def _new_operation(earlier: TableQuery, linking: Linking) -> dict[str, object] | None:
    """Gives what "and the lowest?" or "and the average?" changes, or None if the query before has no such part."""
    changes: dict[str, object] = {}
    for one in linking.of_kind("top", "bottom", "limit", "sum", "average", "median"):
        if (
            one.kind in ("sum", "average", "median")
            and earlier.column
            and earlier.operation not in ("distinct", "list")
        ):
            changes["operation"] = one.kind
        elif one.kind == "limit" and earlier.order:
            changes["limit"] = one.link.detail
        elif one.kind in ("top", "bottom") and earlier.order:
            changes["order"] = "descending" if one.kind == "top" else "ascending"
        else:
            return None
    return changes


def _merged(earlier: Filter | None, new: Filter | None) -> Filter | None:
    """Joins two filters. A new condition replaces the earlier one on its column, but weekdays only narrow a time."""
    old_tests = earlier.conjuncts() if earlier else []
    new_tests = new.conjuncts() if new else []

    def is_replaced(old: Filter) -> bool:
        return any(
            test.columns() & old.columns() and (test.op == "weekday") == (old.op == "weekday") for test in new_tests
        )

    return Filter.all_of([test for test in old_tests if not is_replaced(test)] + new_tests)
