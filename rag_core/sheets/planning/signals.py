"""Describes a reading to the ranker. The signals name kinds of word and their order, and never a particular word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from rag_core.sheets.columns import Column
from rag_core.sheets.planning.amounts import is_within_span
from rag_core.sheets.planning.doubts import EACH_ITS_OWN, is_exact, is_spelt_out, places_named
from rag_core.sheets.planning.lexicon import lexicon_of
from rag_core.sheets.planning.linking import size_of
from rag_core.sheets.planning.links import OPERATIONS, Linking, Placed, QueryReading, Span
from rag_core.text import vocabulary
from rag_core.text.terms import without_particle

Signal = tuple[str, float]

_CUES = OPERATIONS | {
    "distinct",
    "single",
    "list",
    "which",
    "which_after",
    "who",
    "by",
    "by_after",
    "limit",
    "having",
    "refer",
    "carry_on",
}
_VERB = re.compile(r"(?i)(?:ed|ing|ly|[한된던했됐은는을어아야요죠])$")


def of_linking(linking: Linking) -> dict[str, float]:
    """These are the same for all the readings of a linking."""
    signals: dict[str, float] = defaultdict(float)
    for name, value in _link_signals(linking):
        signals[name] += value
    return signals


def of_reading(reading: QueryReading) -> dict[str, float]:
    signals: dict[str, float] = defaultdict(float)
    for name, value in (*_order_signals(reading), *_role_signals(reading), *_query_signals(reading)):
        signals[name] += value
    return signals


def _link_signals(linking: Linking) -> Iterator[Signal]:
    yield "reading", 1
    yield (
        "has the table's words",
        min(
            3,
            sum(one.link.score * size_of(one.span) for one in linking.placed if one.link.column or one.kind == "rows"),
        ),
    )
    yield "has an operation", bool(linking.of_kind(*OPERATIONS))
    yield "names the rows", max((one.link.score for one in linking.of_kind("rows")), default=0)
    yield "by month", bool(linking.table.month_column)
    for one in linking.placed:
        link = one.link
        yield f"{link.kind} {link.how}", 1
        yield f"{link.kind} {link.how} score", link.score
        yield f"{link.kind} size", size_of(one.span)
        for kind in {other.kind for other in one.span.links} - {link.kind}:
            yield f"{link.kind} rather than {kind}", 1
        if link.kind == "skip" or link.how == "likeness":
            yield from ((f"{link.kind} {trait}", 1) for trait in _traits(one.span))
        if link.kind == "rows":
            yield "rows below a column", max((other.score for other in one.span.links if other.column), default=0)
        if link.kind == "name":
            yield (
                "name below the best",
                max(other.score for other in one.span.links if other.kind == "name") - link.score,
            )
        if link.test and link.column:
            yield from _condition_signals(one, link.column, linking)
    for one in linking.silent:
        yield f"{one.kind} rather than a name", max((link.score for link in one.span.links if link.column), default=0)
        yield "light plural", one.kind == "light" and one.span.text.endswith("s")


@lru_cache(maxsize=256)
def _traits(span: Span) -> tuple[str, ...]:
    return tuple(_traits_of(span.text, is_first=not span.start))


def _traits_of(text: str, *, is_first: bool) -> Iterator[str]:
    word = without_particle(text)
    yield "verb" if _VERB.search(word) else "plural" if text.endswith("s") else "word"
    yield "English" if text.isascii() else "Korean"
    if not word.isalpha() or (text[0].isupper() and not is_first):
        yield "proper"
    for kind in ("measure", "thing", "person"):
        if vocabulary.is_a(kind, word):
            yield f"known {kind}"
    if vocabulary.meanings_of(vocabulary.key_of(word)):
        yield "known"
    if vocabulary.is_listed("heads", vocabulary.key_of(word)):
        yield "head"


def _condition_signals(one: Placed, column: Column, linking: Linking) -> Iterator[Signal]:
    how, at = one.link.how, linking.placed.index(one)
    kind = how if how in ("time", "weekday", "bound", "number") else "value"
    distances = [
        abs(n - at) for n, other in enumerate(linking.placed) if other.kind == "name" and other.link.column is column
    ]
    alike = [other for other in linking.table.columns if other.kind == column.kind]
    yield f"{kind} named at {min(3, *distances) if distances else 'none'}", 1
    if kind != "value":
        yield f"{kind} in the first such column", column is alike[0]
        yield f"{kind} in the only such column", len(alike) == 1
        yield f"{kind} in a column with blanks", bool(column.profile.blanks)
    if kind in ("bound", "number") and one.link.test:
        yield f"{kind} fits", bool(one.link.detail)
        yield f"{kind} within the span", is_within_span(one.link.test, column)
        yield f"{kind} of money", column.is_money
        before = linking.placed[at - 1].link if at else None
        if before and before.how == "bound":
            yield f"{kind} after a bound of {'its' if before.column is column else 'another'} column", 1
    elif kind == "value" and one.link.test:
        yield f"value {how} of several cells", len(one.link.test.values) > 1


def _part(one: Placed, reading: QueryReading) -> str:
    if one.kind == "name" and one.link.column:
        return reading.roles[one.link.column]
    if one.kind == "condition" and one.link.how in ("time", "weekday", "bound", "number"):
        return "time" if one.link.how == "weekday" else one.link.how
    return one.kind


def _order_signals(reading: QueryReading) -> Iterator[Signal]:
    placed = reading.linking.placed
    parts = ["start", *(_part(one, reading) for one in placed), "end"]
    for before, after, one in zip(parts, parts[1:], [*placed, None], strict=False):
        yield f"{reading.linking.language}: {before}, {after}", 1
        if one and one.glue:
            yield f"{before}, then {one.glue}", 1
            yield f"{one.glue}, then {after}", 1
        elif one:
            yield f"{before} right before {after}", 1
    for first, second in pairwise(placed):
        if first.kind == second.kind == "name" and first.link.column is second.link.column:
            yield "two words of one name", 1


def _role_signals(reading: QueryReading) -> Iterator[Signal]:
    lexicon = lexicon_of(reading.table)
    for column, role in reading.roles.items():
        names = [one for one in reading.linking.placed if one.link.column is column and not one.link.test]
        places = places_named(column, reading)
        yield f"{role} {column.kind}", 1
        yield f"{role} covered", lexicon.covered(column, places)
        yield f"{role} narrower", lexicon.is_narrower(column, places)
        yield f"{role} each its own", column.variety > EACH_ITS_OWN
        yield f"{role} with blanks", bool(column.profile.blanks)
        yield f"{role} yes or no", bool(column.yes)
        for one in names:
            yield f"{role} by {one.link.how}", 1
            yield f"{role} may be rows", one.span.may_be("rows")
            yield f"{role} may be light", one.span.may_be("light", "fill")
            yield from ((f"{role} {trait}", 1) for trait in _traits(one.span))
    for column in reading.assumed:
        alike = [other for other in reading.table.columns if other.kind == column.kind]
        yield f"assumes {column.kind}", 1
        yield "assumes the last", column is alike[-1]
        yield "assumes a person", vocabulary.is_a("person", column.name) and bool(reading.linking.of_kind("who"))
        yield "assumes money", column.is_money
        yield "assumes money for how much", column.is_money and bool(reading.linking.of_kind("how_much"))
        yield (
            "assumes a total",
            "revenue" in vocabulary.meanings_in(column.name) and not vocabulary.is_qualified(column.name),
        )
        yield (
            "assumes a quantity to count",
            "quantity" in vocabulary.meanings_in(column.name) and bool(reading.linking.of_kind("count")),
        )
        yield "assumes what is tested", bool(reading.query.filter and column.name in reading.query.filter.columns())


def _query_signals(reading: QueryReading) -> Iterator[Signal]:
    query, table = reading.query, reading.table
    shape = query.operation + (" ranked" if query.order else " grouped" if query.groups else "")
    cues = sorted({one.kind for one in reading.linking.placed} & _CUES)
    exact = is_exact(reading)
    yield "exact", exact
    yield "a figure, spelt out", exact and is_spelt_out(reading)
    yield from ((choice, 1) for choice in reading.choices)
    follows = next(
        (
            choice
            for choice in ("same again", "narrows", "stands alone", "changes the table")
            if choice in reading.choices
        ),
        "",
    )
    if follows:
        yield from ((f"{follows} with {cue}", 1) for cue in cues or ["no cue"])
        yield f"{follows} with the rows named", bool(reading.linking.of_kind("rows"))
        yield f"{follows} after and", any(one.kind == "and" for one in reading.linking.placed[:1])
        yield f"{follows} despite a pronoun", any(one.span.may_be("refer") for one in reading.linking.silent)
        yield f"{follows} size", min(5, len(reading.linking.placed)) / 5
    if follows == "same again":
        return
    yield shape, 1
    yield from ((f"{shape} with {cue}", 1) for cue in cues or ["no cue"])
    yield from (
        (f"{shape}, {choice}", 1) for choice in reading.choices if choice.endswith(("measure", "rows", "columns"))
    )
    yield f"{shape} unfiltered", not query.filter and not query.comparison
    yield f"{shape} of one row", _picks_one_row(reading)
    yield f"{len(query.groups)} groups", 1
    for name in [*(group.column for group in query.groups if not group.period), *query.show]:
        yield f"{shape} by rows", table.column(name).variety > EACH_ITS_OWN
    if query.column:
        column = table.column(query.column)
        yield f"{shape} of a level", not column.adds_up
        yield f"{shape} of money to count", column.is_money and "count" in cues
        yield f"{shape} of rows", column.kind != "number" and column.variety > EACH_ITS_OWN
        for one in reading.linking.of_kind("top", "bottom"):
            yield f"{one.link.how} of a burden", vocabulary.is_a("burden", column.name)
        yield "money per something", bool(query.per) and column.is_money


def _picks_one_row(reading: QueryReading) -> bool:
    tests = reading.query.filter.conjuncts() if reading.query.filter else []
    return any(
        test.op == "is" and len(test.values) == 1 and reading.table.column(test.column).variety > EACH_ITS_OWN
        for test in tests
    )
