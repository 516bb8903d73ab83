"""A computed answer: the result, then the query in plain words, and the rows behind it."""

import pyarrow as pa

from rag_core.library.corpus import Corpus
from rag_core.messages import Language, say
from rag_core.quoting.drafts import Draft, Line
from rag_core.reading.blocks import table_row
from rag_core.schemas import Computation, Figure, TableColumn, TableQuery
from rag_core.sheets.caveats import with_caveats
from rag_core.sheets.count_sentences import count_sentence
from rag_core.sheets.describing import filter_in_words, group_name, having_in_words, measure_of, written
from rag_core.sheets.executing import Outcome, execute, rows_of
from rag_core.sheets.tables import Table
from rag_core.storage.records import DerivedSource, Quote

_MOST_CITED = 100
_LONGEST_CITED = 12_000
_MOST_SHOWN = 50
_MOST_KEPT = 500


def computed(corpus: Corpus, table: Table, query: TableQuery, language: Language, question: str = "") -> Draft:
    """A count is said in the words of `question`, if that is given."""
    outcome, rows = execute(table, query), rows_of(table, query)
    is_list = query.operation == "list" and len(rows) > 0
    if is_list:  # Each line of a list cites its own row.
        result = _rows(table, query, rows, language)
    else:
        result = _figures(query, outcome, language, question) + _row_of_extreme(table, query)
    conditions = "; ".join(filter(None, [filter_in_words(query.filter, language), having_in_words(query, language)]))
    lines = [
        *result,
        Line(say("sheets.filter" if conditions else "sheets.no_filter", language, filters=conditions)),
        Line(say("sheets.read", language, total=table.size, table=table.name), "computed", layout="continuation"),
    ]
    if not is_list:
        used = say("sheets.used", language, count=len(rows))
        lines.append(Line(used, "computed", (_as_source(corpus, table, rows, language),), "continuation"))
    draft = Draft(lines, computation=computation_of(table, query, outcome.figures))
    listed = len(rows) if is_list else len(outcome.figures)
    if listed > _MOST_SHOWN:
        draft = draft.with_notice("list_cut_short", say("sheets.shown", language, count=_MOST_SHOWN, total=listed))
    return with_caveats(draft, table, query, rows, language)


def computation_of(table: Table, query: TableQuery, figures: list[Figure]) -> Computation:
    columns = [TableColumn(name=column.name, kind=column.kind) for column in table.columns[:_MOST_KEPT]]
    return Computation(table=table.id, columns=columns, query=query, figures=figures[:_MOST_KEPT])


def _figures(query: TableQuery, outcome: Outcome, language: Language, question: str) -> list[Line]:
    name = measure_of(query, language)
    if query.groups:
        groups = [group_name(group.column, group.period, language) for group in query.groups]
        found = say("sheets.groups_found", language, count=len(outcome.figures), groups=", ".join(groups))
        lines = [Line(found, "computed")] if query.having or not outcome.figures else []
        if outcome.figures:
            lines.append(Line(table_row([*groups, name]).text, layout="header_row"))
        rows = (table_row([*figure.group, written(figure, language)]) for figure in outcome.figures[:_MOST_SHOWN])
        return lines + [Line(row.text, "computed", layout="row") for row in rows]
    if query.operation == "list" or (query.operation == "count" and not query.comparison):
        count = sum(int(figure.value or 0) for figure in outcome.figures)
        return [Line(count_sentence(count, question, language), "computed")]
    result = "; ".join(written(figure, language) for figure in outcome.figures) or say("sheets.none", language)
    if query.comparison and outcome.sides:
        first, second = (written(side, language) for side in outcome.sides)
        result += f" ({first} {'−' if query.comparison.kind == 'difference' else '/'} {second})"
    return [Line(f"{name}: {result}.", "computed")]


def _rows(table: Table, query: TableQuery, rows: pa.Array, language: Language) -> list[Line]:
    shown = rows[:_MOST_SHOWN]
    count_line = Line(count_sentence(len(rows), "", language), "computed")
    if not query.show:
        return [count_line, *_whole_rows(table, shown)]
    columns = [table.column(name) for name in query.show]
    if len(rows) == 1:
        [cells] = table.shown(rows, columns)
        named = (
            f"{column.name}: {cell or say('sheets.empty', language)}"
            for column, cell in zip(columns, cells, strict=True)
        )
        return [Line(f"{'; '.join(named)}.", "computed", (table.quote(rows[0].as_py()),))]
    lines = [] if query.limit else [count_line]
    lines.append(Line(table_row(column.name for column in columns).text, layout="header_row"))
    for row, cells in zip(shown.to_pylist(), table.shown(shown, columns), strict=True):
        lines.append(Line(table_row(cells).text, "computed", (table.quote(row),), "row"))
    return lines


def _whole_rows(table: Table, rows: pa.Array) -> list[Line]:
    """Quotes whole rows under the table's header. Those of a table that we have put together are no quotes."""
    quotes = [table.quote(row) for row in rows.to_pylist()]
    if len(table.stretches) == 1:
        header = table.origins[0].header
        return [
            Line(header.text, "quoted", (header,), "header_row"),
            *(Line(quote.text, "quoted", (quote,), "row") for quote in quotes),
        ]
    lines = [Line(table_row(column.name for column in table.columns).text, layout="header_row")]
    return lines + [
        Line(table_row(cells).text, "computed", (quote,), "row")
        for cells, quote in zip(table.shown(rows), quotes, strict=True)
    ]


def _row_of_extreme(table: Table, query: TableQuery) -> list[Line]:
    if query.operation not in ("highest", "lowest") or query.groups or query.comparison:
        return []
    order = "descending" if query.operation == "highest" else "ascending"
    rows = rows_of(table, query.model_copy(update={"operation": "list", "order": order, "limit": 1}))
    return _whole_rows(table, rows[:_MOST_SHOWN]) if len(rows) else []


def _as_source(corpus: Corpus, table: Table, rows: pa.Array, language: Language) -> Quote:
    """Gives the first of the rows that a figure rests on, as one source that one citation opens."""
    lines = [table_row(column.name for column in table.columns).text]
    for cells in table.shown(rows[:_MOST_CITED]):
        if sum(map(len, lines)) < _LONGEST_CITED:
            lines.append(table_row(cells).text)
    shown = len(lines) - 1
    what = say(
        "sheets.rows_cited" if shown == len(rows) else "sheets.first_cited", language, count=shown, total=len(rows)
    )
    documents = [
        corpus.readable[revision] for revision in dict.fromkeys(origin.text.revision for origin in table.origins)
    ]
    source = DerivedSource.of(documents, what, "\n".join(lines))
    return Quote(source, 0, len(source.text))
