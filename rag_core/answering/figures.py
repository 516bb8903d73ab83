"""Words a count or total over a spreadsheet, with its filter and the rows behind it."""

from decimal import Decimal

from rag_core.answering.drafts import Draft, Line
from rag_core.answering.wording import Phrases
from rag_core.answering.wording import say as say_generally
from rag_core.reading.blocks import table_row
from rag_core.retrieval.tables.computing import Outcome, compute
from rag_core.retrieval.tables.questions import Computation
from rag_core.retrieval.tables.values import AmbiguousError
from rag_core.schemas import Notice
from rag_core.storage.records import Quote
from rag_core.text.language import Language

_MOST_CITED = 200
_MOST_SHOWN = 50

say = Phrases(
    {
        "count": ("Matching rows", "해당하는 행의 수"),
        "list": ("Matching rows", "해당하는 행의 수"),
        "distinct": ("Different values of {column}", "서로 다른 {column}의 수"),
        "sum": ("Total of {column}", "{column} 합계"),
        "average": ("Average of {column}", "{column} 평균"),
        "median": ("Median of {column}", "{column} 중앙값"),
        "highest": ("Highest {column}", "{column} 최댓값"),
        "lowest": ("Lowest {column}", "{column} 최솟값"),
        "none": ("no figure", "값 없음"),
        "filter": ("Filter: {filters}.", "조건: {filters}."),
        "no_filter": ("No filter.", "조건 없음."),
        "read": ("All {total:,} rows of {table} were read.", "{table}의 {total:,}개 행을 모두 읽었습니다."),
        "used": ("Rows used: {count:,}.", "계산에 쓴 행: {count:,}개."),
        "totals": (
            "The sheet's own rows of totals ({count}) were left out.",
            "시트에 있는 합계 행 {count}개는 제외했습니다.",
        ),
        "unreadable": (
            "Cells that are empty, or hold no number or date, were left out ({count:,} in all, such as “{cell}”).",
            "비어 있거나 숫자·날짜가 아닌 셀 {count:,}개(예: “{cell}”)는 제외했습니다.",
        ),
        "cited": (
            "The figure covers every row, but only the first {count:,} are cited.",
            "계산은 모든 행으로 했으며, 처음 {count:,}개 행만 인용합니다.",
        ),
        "shown": ("Only the first {count} of {total:,} are shown.", "{total:,}개 중 처음 {count}개만 보여 드립니다."),
        "number": (
            "In {table}, “{value}” can be read with a decimal point or a decimal comma. Save the numbers without "
            "thousands separators.",
            "{table}의 “{value}”은(는) 소수점이 점인지 쉼표인지 알 수 없습니다. 천 단위 구분 없이 저장해 주세요.",
        ),
        "unit": (
            "In {table}, one column has different units (“{value}”). Give each unit a column of its own.",
            "{table}의 한 열에 단위가 섞여 있습니다(“{value}”). 단위별로 열을 나눠 주세요.",
        ),
        "date": (
            "In {table}, “{value}” can be read with the day or the month first. Save the dates as 2024-12-31.",
            "{table}의 “{value}”은(는) 일과 월의 순서를 알 수 없습니다. 날짜를 2024-12-31 형식으로 저장해 주세요.",
        ),
        "sample": (
            "I could not map the question to the columns of {table}, so only some of its rows were read. These "
            "are not a count or a total. Its columns are: {columns}.",
            "질문을 {table}의 열에 대응시키지 못해 일부 행만 읽었습니다. 전체 개수나 합계가 아닙니다. 열: {columns}.",
        ),
    }
)


def ambiguous(error: AmbiguousError, table: str, language: Language) -> Draft:
    cause = say(error.kind, language, table=table, value=error.value)
    return Draft([Line(say_generally("refusal", language)), Line(cause, layout="continuation")], "none")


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
        Line(say("filter" if conditions else "no_filter", language, filters=conditions)),
        Line(say("read", language, total=len(table.rows), table=table.name), "computed", layout="continuation"),
    ]
    if not shows_rows:
        lines.append(
            Line(say("used", language, count=len(rows)), "computed", quotes or (table.header,), "continuation")
        )
    listed = len(rows) if shows_rows else len(outcome.results)
    remarks = [
        ("rows_left_out", table.totals_left_out, say("totals", language, count=table.totals_left_out)),
        (
            "rows_left_out",
            outcome.unreadable,
            say("unreadable", language, count=len(outcome.unreadable), cell=max(outcome.unreadable, default="")[:40]),
        ),
        ("list_cut_short", covered < len(rows) and not shows_rows, say("cited", language, count=covered)),
        ("list_cut_short", listed > _MOST_SHOWN, say("shown", language, count=_MOST_SHOWN, total=listed)),
    ]
    return Draft(lines, notices=[Notice(code=code, message=message) for code, applies, message in remarks if applies])


def _results(computation: Computation, outcome: Outcome, language: Language) -> list[Line]:
    name = say(computation.operation, language, column=computation.measure.name if computation.measure else "")
    shown = {
        group: say("none", language) if value is None else _figure(value) for group, value in outcome.results.items()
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
