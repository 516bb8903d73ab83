"""Puts a linking's conditions together: which are alternatives, which are denied, and which columns are compared."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from rag_core.schemas import Filter
from rag_core.sheets.columns import Column
from rag_core.sheets.planning.grammar import LESS
from rag_core.sheets.planning.links import Linking

_DENIALS = ("not", "nor", "not_after", "blank")
_MOST_DENIALS = 3


@dataclass(frozen=True)
class Condition:
    """Tests of one column that stand together in the question. Any of them may hold."""

    column: Column
    tests: tuple[Filter, ...]
    first: int
    last: int
    """Where they stand among the linking's spans."""
    is_presence: bool = False
    """The column is only named, as in "late orders" or "with a discount"."""

    @property
    def test(self) -> Filter:
        if all(test.op == "is" for test in self.tests):
            values = dict.fromkeys(value for test in self.tests for value in test.values)
            return Filter(op="is", column=self.column.name, values=list(values))
        return self.tests[0] if len(self.tests) == 1 else Filter(op="or", parts=list(self.tests))


def presence_of(column: Column) -> Filter | None:
    """Gives None where every row would pass, since nobody asks that."""
    if column.yes:
        return Filter(op="is", column=column.name, values=column.yes)
    if column.kind == "number" and column.span[0] is not None and column.span[0] <= 0:
        return Filter(op="range", column=column.name, low="0", excludes_low=True)
    blank = Filter(op="blank", column=column.name)
    return Filter(op="not", parts=[blank]) if column.profile.blanks else None


def conditions_of(linking: Linking, roles: Mapping[Column, str]) -> Iterator[tuple[list[Condition], list[str]]]:
    """Yields each way to place the denials, with the choices that it made."""
    conditions = _joined(linking, sorted(_single(linking, roles), key=lambda condition: condition.first))
    denials = [
        (n, one.kind)
        for n, one in enumerate(linking.placed)
        if one.kind in _DENIALS and not any(condition.first < n < condition.last for condition in conditions)
    ]
    if len(denials) > _MOST_DENIALS:
        return
    beside = [
        [*[one for one in conditions if one.last < n][-1:], *[one for one in conditions if one.first > n][:1]]
        for n, _ in denials
    ]
    # English denies what follows, if anything does.
    is_forward = [kind in ("not", "nor") and linking.language == "en" for _, kind in denials]
    for targets in product(*(near[-1:] if forward else near for near, forward in zip(beside, is_forward, strict=True))):
        kinds = {target.first: kind for target, (_, kind) in zip(targets, denials, strict=True)}
        choices = [
            f"{kind} {linking.language} denies {'next' if target.first > n else 'last'}{suffix}"
            for target, (n, kind) in zip(targets, denials, strict=True)
            for suffix in (
                "",
                f" at {min(3, abs(target.first - n), abs(target.last - n))}",
                f" presence {target.is_presence}",
            )
        ]
        passed = [
            one
            for target, (n, _) in zip(targets, denials, strict=True)
            for one in linking.placed[min(n, target.last) : max(n, target.first)]
        ]
        is_cut_off = any(
            one.kind == "name" and one.link.column and roles[one.link.column] == "measure" for one in passed
        )
        if len(kinds) == len(denials) and not is_cut_off:
            yield [_denied(one, kinds[one.first]) if one.first in kinds else one for one in conditions], choices


def as_filter(conditions: list[Condition], linking: Linking) -> Filter | None:
    """Conditions with "or" between them are alternatives. All others must hold together."""
    alternatives: list[list[Filter]] = []
    for before, condition in zip([None, *conditions], conditions, strict=False):
        if before and any(one.kind == "or" for one in linking.placed[before.last : condition.first]):
            alternatives[-1].append(condition.test)
        else:
            alternatives.append([condition.test])
    return Filter.all_of([tests[0] if len(tests) == 1 else Filter(op="or", parts=tests) for tests in alternatives])


def _single(linking: Linking, roles: Mapping[Column, str]) -> Iterator[Condition]:
    named: dict[Column, int] = {}
    for n, one in enumerate(linking.placed):
        if one.link.column and one.link.test:
            yield Condition(one.link.column, (one.link.test,), n, n)
        elif one.link.column and one.kind == "name":
            named.setdefault(one.link.column, n)
    for column, n in named.items():
        if roles[column] == "present" and (test := presence_of(column)):
            yield Condition(column, (test,), n, n, is_presence=True)
    compared = [column for column, role in roles.items() if role == "compared"]
    if compared:
        cue = linking.of_kind("more")[0]
        greater, lesser = reversed(compared) if LESS.search(cue.span.text) else compared
        # Korean may put "than B" first.
        than = next((n for n, one in enumerate(linking.placed) if one.span.text == "보다"), None)
        if than is not None and compared[0] in named and than < named[compared[1]]:
            greater, lesser = lesser, greater
        n = min(named[column] for column in compared if column in named)
        yield Condition(greater, (Filter(op="exceeds", column=greater.name, values=[lesser.name]),), n, n)


def _joined(linking: Linking, conditions: list[Condition]) -> list[Condition]:
    """Joins values of one column, and bounds or times with "or" between them, unless a denial stands between."""
    joined: list[Condition] = []
    for condition in conditions:
        last = joined[-1] if joined else None
        between = {one.kind for one in linking.placed[last.last + 1 : condition.first]} if last else set()
        if not last or last.column is not condition.column or between & {"not", "not_after", "blank"}:
            joined.append(condition)
        elif not between and (both := _both(last.test, condition.test)):
            joined[-1] = replace(last, tests=(both,), last=condition.last)
        elif "or" in between or _exclude_each_other(last.tests[-1], condition.test):
            joined[-1] = replace(last, tests=(*last.tests, *condition.tests), last=condition.last)
        else:
            joined.append(condition)
    return joined


def _both(first: Filter, second: Filter) -> Filter | None:
    """Two words side by side may be parts of one value."""
    shared = [value for value in first.values if value in second.values]
    return first.model_copy(update={"values": shared}) if shared and first.op == second.op == "is" else None


def _exclude_each_other(first: Filter, second: Filter) -> bool:
    if first.op != second.op or first.op != "range":
        return first.op == second.op
    ends = [first.low, first.high, second.low, second.high]
    is_nested = None in ends or (str(ends[0]) <= str(ends[3]) and str(ends[2]) <= str(ends[1]))
    return not is_nested


def _denied(condition: Condition, kind: str) -> Condition:
    column, test = condition.column, Filter(op="not", parts=[condition.test])
    blank = Filter(op="blank", column=column.name)
    if condition.is_presence and column.kind == "number":
        nothing = Filter(op="is", column=column.name, values=["0"])
        test = Filter(op="or", parts=[nothing, blank]) if column.profile.blanks else nothing
    elif condition.is_presence and column.profile.blanks and (kind == "blank" or not column.yes):
        test = blank
    return replace(condition, tests=(test,))
