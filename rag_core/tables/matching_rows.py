"""From a computed answer back to its table and the rows that it used."""

import csv
from io import StringIO

from rag_core.errors import InputError
from rag_core.library.library import Library
from rag_core.messages import say
from rag_core.schemas import Computation
from rag_core.storage.records import Sheet
from rag_core.tables import sheets
from rag_core.tables.cells import looks_like_number
from rag_core.tables.executing import execute
from rag_core.tables.sheets import Table
from rag_core.text.normalising import inert_in_spreadsheet


def table_of(passage_id: str, library: Library) -> Table:
    """Within the reader's rights, and only while its document has not been replaced."""
    catalog, evidence = library.store.catalog, library.evidence(passage_id)
    if evidence and not evidence.is_replaced and (cited := catalog.cited(int(passage_id[1:]))):
        passage, [revision] = cited.passage, library.scope(documents=[evidence.passage.document_id])
        own = (each for each in map(Sheet._make, revision.sheets or []) if each.start <= passage.position < each.stop)
        sheet = next(own, None)
        if (
            table := sheets.load(catalog, revision.id, sheet.start, sheet.stop)
            if sheet
            else sheets.holding(catalog, passage)
        ):
            return table
    raise InputError(say("sheets.not_a_table"))


def matching_rows(computation: Computation, library: Library, most: int | None = None) -> list[list[str]]:
    """The header comes first."""
    table = table_of(computation.table, library)
    rows = execute(table, computation.query).rows[:most].to_pylist()
    return [[column.name for column in table.columns], *([column.cells[n] for column in table.columns] for n in rows)]


def as_csv(rows: list[list[str]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    safe = ([cell if looks_like_number(cell) else inert_in_spreadsheet(cell) for cell in row] for row in rows)
    csv.writer(text := StringIO()).writerows(safe)
    return text.getvalue().encode("utf-8-sig")
