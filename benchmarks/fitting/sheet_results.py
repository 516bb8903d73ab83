"""Says whether a query gives a labelled answer: a number, a text, a list of either, or figures by group."""

from rag_core.errors import InputError
from rag_core.reading.tables.notation import as_number
from rag_core.schemas import TableQuery
from rag_core.sheets.executing import execute, rows_of
from rag_core.sheets.tables import Table

_MOST_ROWS = 50


def gives(table: Table, query: TableQuery, answer: object) -> bool:
    try:
        if query.operation == "list":
            return not isinstance(answer, dict) and _lists(table, query, answer)
        figures = execute(table, query).figures
    except InputError:
        return False
    if isinstance(answer, dict):
        found = {"".join(figure.group): float(figure.value or 0) for figure in figures}
        is_plain = not query.order and query.operation != "distinct"
        return (
            is_plain and found.keys() == answer.keys() and all(_is_close(found[name], answer[name]) for name in found)
        )
    if isinstance(answer, list) and all(isinstance(one, int | float) for one in answer):
        values = sorted(float(figure.value or 0) for figure in figures)
        return len(values) == len(answer) and all(map(_is_close, values, sorted(answer)))
    if isinstance(answer, int | float):
        if query.having:
            return len(figures) == answer
        if query.comparison and len(figures) == 1 and figures[0].value is not None:  # A gap has no sign.
            return _is_close(abs(float(figures[0].value)), abs(answer))
        return len(figures) == 1 and figures[0].value is not None and _is_close(float(figures[0].value), answer)
    if query.operation in ("highest", "lowest") and not query.groups:
        order = "descending" if query.operation == "highest" else "ascending"
        return _lists(table, query.model_copy(update={"operation": "list", "order": order, "limit": 1}), answer)
    groups = [figure.group for figure in figures]
    # A label names only one of the groups that tie for first place.
    return any(_names(answer, [group]) for group in groups) if query.limit == 1 else _names(answer, groups)


def _lists(table: Table, query: TableQuery, answer: object) -> bool:
    rows = rows_of(table, query)
    shown = table.shown(rows[:_MOST_ROWS], [table.column(name) for name in query.show])
    if not isinstance(answer, int | float):
        return _names(answer, shown)
    numbers = [as_number(cell) for cell in shown[0]] if len(shown) == 1 and query.show else []
    return any(number is not None and _is_close(float(number), answer) for number in numbers)


def _names(answer: object, rows: list[list[str]]) -> bool:
    """There must be no more rows than names, since a list of everything holds every answer."""
    names = [str(name) for name in answer] if isinstance(answer, list) else [str(answer)]
    different = {tuple(row) for row in rows}
    return len(different) == len(set(names)) and all(any(name in " ".join(row) for row in rows) for name in names)


def _is_close(value: float, answer: float) -> bool:
    return abs(value - answer) < 0.006
