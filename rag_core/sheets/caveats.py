"""What a computed answer must say of the rows and cells that it left out, or counted though they are out of view."""

from dataclasses import replace

import pyarrow as pa

from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft
from rag_core.schemas import TableQuery
from rag_core.sheets.columns import Column
from rag_core.sheets.tables import Table


def with_caveats(draft: Draft, table: Table, query: TableQuery, rows: pa.Array, language: Language) -> Draft:
    """A figure is not sure if a cell that may hold a number or a date could not be read."""
    profiles = [origin.profile for origin in table.origins]
    measured, tested = _measured(table, query), _tested(table, query)
    empty = sum(column.profile.unread for column in tested)
    empty += sum(
        column.cells("value").take(rows).null_count
        for column in measured
        if column.profile.blanks + column.profile.unread
    )
    counts = [
        ("rows_left_out", "sheets.totals", sum(profile.left_out for profile in profiles)),
        ("rows_left_out", "sheets.struck", sum(profile.struck for profile in profiles)),
        ("rows_left_out", "sheets.unreadable", empty),
        ("rows_folded", "sheets.folded", sum(profile.folded for profile in profiles)),
    ]
    for code, key, count in counts:
        if count:
            draft = draft.with_notice(code, say(key, language, count=count))
    if filled := dict.fromkeys(name for profile in profiles for name in profile.filled_down):
        draft = draft.with_notice("labels_filled", say("sheets.filled_down", language, columns=", ".join(filled)))
    doubts = [
        say("sheets.lost", language, column=column.name, value=column.profile.lost)
        for column in dict.fromkeys(measured + tested)
        if column.profile.lost
    ]
    doubts += [say("sheets.outdated", language, table=origin.name) for origin in table.origins if origin.is_outdated][
        :1
    ]
    for doubt in doubts:
        draft = replace(draft.with_notice("cells_unread", doubt), certainty="unsure")
    return draft


def _measured(table: Table, query: TableQuery) -> list[Column]:
    if query.operation in ("count", "distinct") or (query.operation == "list" and not query.order):
        return []
    sides = [query.comparison.first.column, query.comparison.second.column] if query.comparison else []
    return _with_values(table, [query.column, query.times, query.per, *sides])


def _tested(table: Table, query: TableQuery) -> list[Column]:
    tests = [
        query.filter,
        *([query.comparison.first.filter, query.comparison.second.filter] if query.comparison else []),
    ]
    names = [name for test in tests if test for name in sorted(test.columns())]
    return _with_values(table, [*names, *(group.column for group in query.groups)])


def _with_values(table: Table, names: list[str | None]) -> list[Column]:
    columns = dict.fromkeys(table.column(name) for name in names if name)
    return [column for column in columns if column.kind in ("number", "date")]
