"""Leads from a computed answer back to its table and the rows that it used."""

import re

from rag_core.errors import InputError
from rag_core.library.corpus import Corpus
from rag_core.messages import say
from rag_core.schemas import Computation
from rag_core.sheets import loading
from rag_core.sheets.combining import by_month, joined
from rag_core.sheets.describing import filter_in_words
from rag_core.sheets.executing import rows_of
from rag_core.sheets.tables import Table


def table_of(table_id: str, corpus: Corpus) -> Table:
    """Gives the table with a `Table.id`, while all its documents are readable and none has been replaced."""
    parts = tuple(
        _holding(passage_id, corpus) for passage_id in dict.fromkeys(table_id.removesuffix("/months").split("+"))
    )
    table = by_month(joined(parts)) if table_id.endswith("/months") else joined(parts)
    if not table:
        raise InputError(say("sheets.not_a_table"))
    return table


def _holding(passage_id: str, corpus: Corpus) -> Table:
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
    return [[column.name for column in table.columns], *table.shown(rows_of(table, computation.query)[:most])]


def title_of(computation: Computation, corpus: Corpus) -> str:
    """Names the rows that a computation used, by their sheet and their filter."""
    origins = table_of(computation.table, corpus).origins
    passage = origins[0].header.passage
    names = [
        passage.source.rpartition("/")[2].rsplit(".", 1)[0],
        passage.heading if len(origins) == 1 else "and others",
    ]
    conditions = filter_in_words(computation.query.filter, "en")
    for sign, word in {"≠": "not", "≥": "from", "≤": "to", ">": "over", "<": "under"}.items():
        conditions = conditions.replace(sign, word)
    return " - ".join(dict.fromkeys(filter(None, [*names, conditions])))
