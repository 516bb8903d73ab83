"""A computed answer: the result, then the query in plain words, and the rows behind it."""

import pyarrow as pa

from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft, Line
from rag_core.reading.blocks import table_row
from rag_core.schemas import Computation, Figure, Notice, TableColumn, TableQuery
from rag_core.sheets.describing import filter_in_words, group_name, measure_of, written
from rag_core.sheets.executing import Outcome, execute
from rag_core.sheets.loading import Table
from rag_core.storage.records import Quote

_MOST_CITED = 200
_MOST_SHOWN = 50
_MOST_KEPT = 500


def computed(table: Table, query: TableQuery, language: Language) -> Draft:
    outcome = execute(table, query)
    is_list = query.operation == "list" and len(outcome.rows) > 0
    # Each line of a list cites its own row.
    rows_to_cite: list[int] = [] if is_list else outcome.rows[: _MOST_CITED * 10].to_pylist()
    quotes, covered = _stretches(table, rows_to_cite)
    conditions = filter_in_words(query.filter, language)
    result = _rows(table, query, outcome, language) if query.operation == "list" else _figures(query, outcome, language)
    lines = [
        *result,
        *_row_of_extreme(table, query),
        Line(say("sheets.filter" if conditions else "sheets.no_filter", language, filters=conditions)),
        Line(say("sheets.read", language, total=len(table.rows), table=table.name), "computed", layout="continuation"),
    ]
    if not is_list:
        used = say("sheets.used", language, count=len(outcome.rows))
        lines.append(Line(used, "computed", quotes or (table.header,), "continuation"))
    listed = len(outcome.rows) if is_list else len(outcome.figures)
    empty = _without_values(table, query, outcome.rows)
    remarks = [
        ("rows_left_out", table.left_out, say("sheets.totals", language, count=table.left_out)),
        ("rows_left_out", table.struck, say("sheets.struck", language, count=table.struck)),
        ("rows_left_out", empty, say("sheets.unreadable", language, count=empty)),
        ("labels_filled", table.filled_down, say("sheets.filled_down", language, columns=", ".join(table.filled_down))),
        ("list_cut_short", covered < len(outcome.rows) and not is_list, say("sheets.cited", language, count=covered)),
        ("list_cut_short", listed > _MOST_SHOWN, say("sheets.shown", language, count=_MOST_SHOWN, total=listed)),
    ]
    computation = Computation(
        table=f"p{table.header.passage.id}",
        columns=[TableColumn(name=column.name, kind=column.kind) for column in table.columns[:_MOST_KEPT]],
        query=query,
        figures=outcome.figures[:_MOST_KEPT],
    )
    notices = [Notice(code=code, message=message) for code, applies, message in remarks if applies]
    return Draft(lines, notices=notices, computation=computation)


def _figures(query: TableQuery, outcome: Outcome, language: Language) -> list[Line]:
    name = measure_of(query, language)
    if query.groups:
        header = [*(group_name(group.column, group.period, language) for group in query.groups), name]
        rows = (table_row([*figure.group, written(figure, language)]) for figure in outcome.figures[:_MOST_SHOWN])
        return [
            Line(table_row(header).text, layout="header_row"),
            *(Line(row.text, "computed", layout="row") for row in rows),
        ]
    result = "; ".join(written(figure, language) for figure in outcome.figures)
    if query.comparison and outcome.sides:
        first, second = (written(side, language) for side in outcome.sides)
        result += f" ({first} {'/' if query.comparison.kind == 'share' else '−'} {second})"
    return [Line(f"{name}: {result}.", "computed")]


def _rows(table: Table, query: TableQuery, outcome: Outcome, language: Language) -> list[Line]:
    rows = outcome.rows[:_MOST_SHOWN].to_pylist()
    columns = [table.column(name) for name in query.show]
    count = Figure(group=[], value=len(outcome.rows))
    count_line = Line(f"{measure_of(query, language)}: {written(count, language)}.", "computed")
    if not rows:
        return [count_line]
    if not columns:
        return [count_line, *_quoted_rows(table, rows)]
    if len(rows) == 1:
        cells = "; ".join(
            f"{column.name}: {column.cells[rows[0]] or say('sheets.empty', language)}" for column in columns
        )
        return [Line(f"{cells}.", "computed", (table.rows[rows[0]],))]
    lines = [] if query.limit else [count_line]
    lines.append(Line(table_row(column.name for column in columns).text, layout="header_row"))
    for row in rows:
        text = table_row([column.cells[row] for column in columns]).text
        lines.append(Line(text, "computed", (table.rows[row],), "row"))
    return lines


def _quoted_rows(table: Table, rows: list[int]) -> list[Line]:
    """Quotes whole rows under the table's header."""
    header = Line(table.header.text, "quoted", (table.header,), "header_row")
    return [header, *(Line(table.rows[row].text, "quoted", (table.rows[row],), "row") for row in rows)]


def _row_of_extreme(table: Table, query: TableQuery) -> list[Line]:
    if query.operation not in ("highest", "lowest") or query.groups or query.comparison:
        return []
    order = "descending" if query.operation == "highest" else "ascending"
    rows = execute(table, query.model_copy(update={"operation": "list", "order": order, "limit": 1})).rows
    shown = rows[:_MOST_SHOWN].to_pylist()
    return _quoted_rows(table, shown) if shown else []


def _without_values(table: Table, query: TableQuery, rows: pa.Array) -> int:
    """Counts the measure's cells that hold no number, and the cells that a filter cannot read as a number or date."""
    tested = [table.column(name) for name in (query.filter.columns() if query.filter else ())]
    count = sum(
        column.values.null_count - column.labels.null_count for column in tested if column.kind in ("number", "date")
    )
    is_measured = query.column and query.operation not in ("count", "distinct", "list")
    return int(count + (table.column(query.column).values.take(rows).null_count if is_measured else 0))


def _stretches(table: Table, rows: list[int]) -> tuple[tuple[Quote, ...], int]:
    """Returns the quotes that cite the rows, and how many rows they cover. Consecutive rows share one quote."""
    stretches: list[Quote] = []
    for count, row in enumerate(table.rows[index] for index in rows):
        if stretches and stretches[-1].passage is row.passage and stretches[-1].end + 1 == row.start:
            stretches[-1] = Quote(row.passage, stretches[-1].start, row.end)
        elif len(stretches) == _MOST_CITED:
            return tuple(stretches), count
        else:
            stretches.append(row)
    return tuple(stretches), len(rows)
