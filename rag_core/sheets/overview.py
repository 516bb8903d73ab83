"""A sheet's own summary: its columns, with their ranges and totals."""

import pyarrow.compute as pc

from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Line
from rag_core.schemas import TableQuery
from rag_core.schemas.tables import Operation
from rag_core.sheets import vocabulary
from rag_core.sheets.cells import AmbiguousError
from rag_core.sheets.columns import Column
from rag_core.sheets.describing import written
from rag_core.sheets.executing import execute
from rag_core.sheets.loading import Table

_MOST_COLUMNS = 30
_MOST_VALUES = 5


def overview(table: Table, language: Language) -> list[Line]:
    size = say("sheets.size", language, rows=len(table.rows), columns=len(table.columns))
    lines = [Line(table.name, layout="heading"), Line(size, "computed", (table.header,))]
    for column in table.columns[:_MOST_COLUMNS]:
        lines.append(Line(f"{column.name}: {_about(table, column, language)}", "computed", layout="item", prefix="- "))
    if len(table.columns) > _MOST_COLUMNS:
        lines.append(Line(say("sheets.shown", language, count=_MOST_COLUMNS, total=len(table.columns))))
    return lines


def _about(table: Table, column: Column, language: Language) -> str:
    def figure(operation: Operation) -> str:
        figures = execute(table, TableQuery(operation=operation, column=column.name)).figures
        return " / ".join(written(figure, language) for figure in figures)

    try:
        if column.kind == "number":
            operation: Operation = "sum" if adds_up(column) else "average"
            name = say(f"sheets.operation_{operation}", language)
            return f"{figure('lowest')} – {figure('highest')}; {name} {figure(operation)}"
        if column.kind == "date" and "day" in column.date_parts:
            return " – ".join(map(str, column.span))
    except AmbiguousError as error:
        return say(f"sheets.unclear_{error.kind}", language, table=table.name, value=error.value)
    if column.variety > 0.8:
        return say("sheets.different", language, count=len(column.distinct))
    counts = sorted(pc.value_counts(column.labels.drop_null()).to_pylist(), key=lambda count: -count["counts"])
    return listed([f"{count['values']} ({count['counts']:,})" for count in counts], language, _MOST_VALUES)


def adds_up(column: Column) -> bool:
    """Says whether the column's sum means something. That of percentages, ages or scores does not."""
    return column.unit != "%" and not vocabulary.is_a("level", column.name)
