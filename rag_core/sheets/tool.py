"""`query`, as a language model calls it: SQL over the tables in scope."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from rag_core.errors import InputError, UnreadableFileError
from rag_core.library.corpus import Corpus
from rag_core.library.parser_processes import call_in_subprocess
from rag_core.library.tools import ModelTool, ToolOutput, tool
from rag_core.messages import listed, say
from rag_core.reading.blocks import table_row
from rag_core.sheets.combining import joined
from rag_core.sheets.loading import tables_of
from rag_core.sheets.sql_sandbox import SqlRows
from rag_core.sheets.sql_tables import as_arrow, described, table_names
from rag_core.storage.records import DerivedSource, LiveRevision

MOST_SECONDS = 20
_MOST_ROWS = 200
_MOST_CHARACTERS = 12_000
_MOST_TABLES_ON_A_CARD = 12


@dataclass(frozen=True)
class QueryResult:
    subject: str
    sources: list[DerivedSource]


@tool
def query(corpus: Corpus, sql: str) -> QueryResult:
    """Gives the rows as one source. Raises `InputError` with the reason if the statement cannot be run."""
    sheets = table_names(corpus.documents)
    mentioned = [name for name in sheets if name.casefold() in sql.replace('""', '"').casefold()]
    tables = {name: as_arrow(joined(parts)) for name in mentioned if (parts := tuple(tables_of(corpus, sheets[name])))}
    try:
        result: SqlRows | str = call_in_subprocess(
            "rag_core.sheets.sql_sandbox:run", (sql, tables, _MOST_ROWS), MOST_SECONDS
        )
    except UnreadableFileError:
        raise InputError(say("tools.query_too_costly", seconds=MOST_SECONDS)) from None
    if isinstance(result, str):
        raise InputError(say("tools.query_failed", cause=result, names=listed(list(sheets), "en", 30) or "–"))
    documents = list({document.id: document for name in result.tables for document, _ in sheets[name]}.values())
    what = say("tools.query_result" if documents else "tools.calculation")
    return QueryResult(sql, [DerivedSource.of(documents, what, _as_table(result), sql)])


def _as_table(result: SqlRows) -> str:
    lines = [table_row(result.columns).text]
    size = 0
    for cells in result.rows:
        row = table_row(cell or "NULL" for cell in cells).text
        size += len(row)
        if size > _MOST_CHARACTERS:
            break
        lines.append(row)
    shown = len(lines) - 1
    is_cut = result.has_more or shown < len(result.rows)
    return "\n".join([*lines, say("tools.first_rows" if is_cut else "tools.rows", count=shown)])


class QueryCall(ModelTool):
    """Runs one DuckDB SELECT over the tables described, and gives its rows as a source. Use it for every count,
    total or look-up in a table, and for hard arithmetic. Select each figure that you will state, totals and
    differences too. Text compares without regard to case."""

    name: ClassVar[str] = "query"
    sql: str = Field(min_length=1, max_length=20_000)

    @classmethod
    def describe(cls, document: LiveRevision, corpus: Corpus) -> str:
        if not document.sheets:
            return ""
        named = table_names(corpus.documents)
        own = {name: sheets[0] for name, sheets in named.items() if len(sheets) == 1 and sheets[0][0] == document}
        descriptions = []
        for n, (name, placed) in enumerate(own.items()):
            if n >= _MOST_TABLES_ON_A_CARD:
                descriptions.append(f'Table "{name}": {listed(placed[1].columns, "en", 40)}. DESCRIBE gives the types.')
            else:
                descriptions += [described(name, table) for table in tables_of(corpus, [placed])]
        descriptions += [
            f'Table "{name}" joins all {len(sheets)} tables with these columns. Its first column names their files.'
            for name, sheets in named.items()
            if len(sheets) > 1 and any(placed in sheets for placed in own.values())
        ]
        return "\n".join(descriptions)

    def in_words(self) -> str:
        return say("tools.querying")

    def run(self, corpus: Corpus) -> ToolOutput:
        return ToolOutput(query(corpus, self.sql).sources)
