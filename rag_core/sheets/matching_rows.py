"""Leads from a computed answer back to its table and the rows that it used."""

import re

from rag_core.errors import InputError
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.schemas import Computation
from rag_core.sheets import loading
from rag_core.sheets.executing import execute
from rag_core.sheets.loading import Table


def table_of(passage_id: str, corpus: Corpus) -> Table:
    """Gives the table that a passage is part of, while its document is readable and has not been replaced."""
    ids = [int(passage_id[1:])] if re.fullmatch(r"p[0-9]{1,15}", passage_id) else []
    for passage in corpus.passages(ids):
        sheets = loading.sheets_in([corpus.readable[passage.revision]])
        tables = loading.tables_of(corpus, [sheet for sheet in sheets if loading.holds_any(sheet, [passage])])
        table = tables[0] if tables else loading.holding(corpus, passage)
        if table:
            return table
    raise InputError(say("sheets.not_a_table"))


def matching_rows(computation: Computation, corpus: Corpus, most: int | None = None) -> list[list[str]]:
    """Returns the header, and then the cells of each row that a computation used."""
    table = table_of(computation.table, corpus)
    rows = execute(table, computation.query).rows[:most].to_pylist()
    header = [column.name for column in table.columns]
    return [header, *([column.cells[row] for column in table.columns] for row in rows)]
