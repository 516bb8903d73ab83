"""A sheet's own summary: its columns, with their ranges and totals."""

from rag_core.messages import Language, listed, say
from rag_core.quoting.drafts import Line
from rag_core.reading.tables.notation import AmbiguousError
from rag_core.schemas import TableQuery
from rag_core.schemas.tables import Operation
from rag_core.sheets.columns import Column
from rag_core.sheets.describing import written
from rag_core.sheets.executing import execute
from rag_core.sheets.tables import Table

_MOST_COLUMNS = 30
_MOST_VALUES = 5


def overview(table: Table, language: Language) -> list[Line]:
    size = say("sheets.size", language, rows=table.size, columns=len(table.columns))
    lines = [Line(table.name, layout="heading"), Line(size, "computed", (table.origins[0].header,))]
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
            operation: Operation = "sum" if column.adds_up else "average"
            name = say(f"sheets.operation_{operation}", language)
            return f"{figure('lowest')} – {figure('highest')}; {name} {figure(operation)}"
        if column.kind == "date" and "day" in column.date_parts:
            return " – ".join(map(str, column.span))
    except AmbiguousError as error:
        return say(f"sheets.unclear_{error.kind}", language, table=table.name, value=error.value)
    if column.variety > 0.8 or not column.profile.values:
        return say("sheets.different", language, count=column.profile.different)
    return listed([f"{label} ({count:,})" for label, count in column.profile.values.items()], language, _MOST_VALUES)
