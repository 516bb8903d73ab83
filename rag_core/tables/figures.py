"""Words a count or total over a spreadsheet, with its filter and the rows behind it."""

from decimal import Decimal

from rag_core.drafting.drafts import Draft, Line
from rag_core.messages import Language, say
from rag_core.reading.blocks import table_row
from rag_core.schemas import Notice
from rag_core.storage.records import Quote
from rag_core.tables.cells import AmbiguousError
from rag_core.tables.computing import Outcome, compute
from rag_core.tables.questions import Computation

_MOST_CITED = 200
_MOST_SHOWN = 50


def ambiguous(error: AmbiguousError, table: str, language: Language) -> Draft:
    cause = say(f"sheets.unclear_{error.kind}", language, table=table, value=error.value)
    return Draft([Line(say("answers.refusal", language)), Line(cause, layout="continuation")], "none")


def worded(computation: Computation, language: Language) -> Draft:
    outcome, table = compute(computation), computation.table
    rows = outcome.rows
    if computation.operation in ("highest", "lowest") and computation.measure and not computation.group:
        rows = [row for row in rows if computation.measure.numbers[row] == outcome.results[""]]
    shows_rows = computation.operation in ("list", "highest", "lowest") and not computation.group and bool(rows)
    quotes, covered = _stretches([table.rows[row] for row in rows])
    conditions = "; ".join(each.shown for each in computation.filters)
    lines = [
        *_results(computation, outcome, language),
        *([Line(table.header.text, "quoted", (table.header,), "header_row")] if shows_rows else []),
        *(Line(table.rows[row].text, "quoted", (table.rows[row],), "row") for row in rows[: _MOST_SHOWN * shows_rows]),
        Line(say("sheets.filter" if conditions else "sheets.no_filter", language, filters=conditions)),
        Line(say("sheets.read", language, total=len(table.rows), table=table.name), "computed", layout="continuation"),
    ]
    if not shows_rows:
        lines.append(
            Line(say("sheets.used", language, count=len(rows)), "computed", quotes or (table.header,), "continuation")
        )
    listed = len(rows) if shows_rows else len(outcome.results)
    remarks = [
        ("rows_left_out", table.totals_left_out, say("sheets.totals", language, count=table.totals_left_out)),
        (
            "rows_left_out",
            outcome.unreadable,
            say(
                "sheets.unreadable",
                language,
                count=len(outcome.unreadable),
                cell=max(outcome.unreadable, default="")[:40],
            ),
        ),
        ("list_cut_short", covered < len(rows) and not shows_rows, say("sheets.cited", language, count=covered)),
        ("list_cut_short", listed > _MOST_SHOWN, say("sheets.shown", language, count=_MOST_SHOWN, total=listed)),
    ]
    return Draft(lines, notices=[Notice(code=code, message=message) for code, applies, message in remarks if applies])


def _results(computation: Computation, outcome: Outcome, language: Language) -> list[Line]:
    name = say(
        f"sheets.result_{computation.operation}",
        language,
        column=computation.measure.name if computation.measure else "",
    )
    shown = {
        group: say("sheets.none", language) if value is None else _figure(value)
        for group, value in outcome.results.items()
    }
    if computation.group is None:
        return [Line(f"{name}: {shown['']}.", "computed")]
    rows = [Line(table_row(pair).text, "computed", layout="row") for pair in list(shown.items())[:_MOST_SHOWN]]
    return [Line(table_row([computation.group.name, name]).text, layout="header_row"), *rows]


def _figure(value: Decimal) -> str:
    """Only a quotient is ever rounded."""
    is_long = int(value.as_tuple().exponent) < -12
    return f"≈{value:,.{2 if abs(value) >= 1 else 6}f}" if is_long else f"{value:,f}"


def _stretches(rows: list[Quote]) -> tuple[tuple[Quote, ...], int]:
    """Rows that follow one another share a citation. Also gives how many rows these cover."""
    stretches: list[Quote] = []
    for count, row in enumerate(rows):
        if stretches and stretches[-1].passage is row.passage and stretches[-1].end + 1 == row.start:
            stretches[-1] = Quote(row.passage, stretches[-1].start, row.end)
        elif len(stretches) == _MOST_CITED:
            return tuple(stretches), count
        else:
            stretches.append(row)
    return tuple(stretches), len(rows)
