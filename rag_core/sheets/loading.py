"""Opens a spreadsheet's stored tables, and the plain tables of other documents."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import takewhile

import pyarrow as pa

from rag_core.library.corpus import Corpus, DocumentText
from rag_core.library.typed_tables import from_passages
from rag_core.reading.tables.profiles import FOOTER_KEY, TableProfile
from rag_core.sheets.columns import Column, Form
from rag_core.sheets.tables import Origin, Table
from rag_core.storage.records import LiveRevision, Quote, Sheet, StoredPassage
from rag_core.storage.tables import TableFile
from rag_core.text.normalising import fold

_FURTHEST = 200
"""Outside a spreadsheet, a table is followed for this many passages to either side."""

PlacedSheet = tuple[LiveRevision, Sheet]


def sheets_in(documents: list[LiveRevision]) -> list[PlacedSheet]:
    return [(document, Sheet(*stored)) for document in documents for stored in document.sheets or []]


def by_shape(sheets: list[PlacedSheet]) -> list[list[PlacedSheet]]:
    """Groups the sheets that have the same columns, in whatever order."""
    groups: dict[object, list[PlacedSheet]] = {}
    for document, sheet in sheets:
        names = frozenset(map(fold, sheet.columns))
        is_named = len(names) == len(sheet.columns) and "" not in names and sheet.columns[0] != "Column 1"
        groups.setdefault(names if is_named else (document.id, sheet.start), []).append((document, sheet))
    return list(groups.values())


def tables_of(corpus: Corpus, sheets: list[PlacedSheet]) -> list[Table]:
    opened = (
        _opened(corpus.text_of(document.id), corpus.table_file(document, sheet), sheet.start, sheet.stop)
        for document, sheet in sheets
    )
    return [table for table in opened if table]


def holds_any(placed: PlacedSheet, passages: list[StoredPassage]) -> bool:
    document, sheet = placed
    return any(passage.revision == document.id and sheet.start <= passage.position < sheet.stop for passage in passages)


@lru_cache(maxsize=1024)
def _opened(text: DocumentText, file: TableFile, start: int, stop: int) -> Table | None:
    """Gives None if the document was removed. A table can be remembered, as a revision never changes."""
    profile = file.profile()
    passages = text.passages(start, start + 1 if profile else stop)
    if not passages:
        return None
    if not profile:
        return _from_text(text, passages, is_outdated=True)
    return _table(Origin(text, _header(passages[0]), TableProfile.model_validate_json(profile), file.array))


def holding(corpus: Corpus, passage: StoredPassage) -> Table | None:
    """Returns the table of a Word file, PDF or web page that a passage is part of, if it can be read whole.

    The table's other passages are known by their header row, which each of them repeats.
    """
    headers = _headers(passage)
    if len(headers) != 1:
        return None

    def is_in_table(neighbour: StoredPassage) -> bool:
        return neighbour.heading == passage.heading and headers[0] in _headers(neighbour)

    near = corpus.passages_near(passage, _FURTHEST, _FURTHEST - 1)
    earlier = [neighbour for neighbour in reversed(near) if neighbour.position < passage.position]
    later = [neighbour for neighbour in near if neighbour.position > passage.position]
    before = list(takewhile(is_in_table, earlier))
    after = list(takewhile(is_in_table, later))
    whole = [*reversed(before), passage, *after]
    is_plain = all(len(_headers(member)) == 1 and not member.by_ocr for member in whole)
    # Rows that go on over a page without their header cannot be told from another table's.
    next_position = whole[-1].position + 1
    goes_on = any(neighbour.position == next_position and neighbour.parts[0].kind == "row" for neighbour in near)
    return (
        _from_text(corpus.text_of(passage.revision), whole)
        if is_plain and not goes_on and max(len(before), len(after)) < _FURTHEST - 1
        else None
    )


def _headers(passage: StoredPassage) -> list[str]:
    return [passage.text[part.start : part.end] for part in passage.parts if part.kind == "header_row"]


def _header(passage: StoredPassage) -> Quote:
    return next(Quote(passage, part.start, part.end) for part in passage.parts if part.kind == "header_row")


def _from_text(text: DocumentText, passages: list[StoredPassage], *, is_outdated: bool = False) -> Table:
    cells = from_passages(passages, passages[0].position)
    profile = TableProfile.model_validate_json(cells.schema.metadata[FOOTER_KEY])
    return _table(Origin(text, _header(passages[0]), profile, lambda name: cells[name].combine_chunks(), is_outdated))


def _table(origin: Origin) -> Table:
    columns = [Column(profile, partial(_read, origin.array, x)) for x, profile in enumerate(origin.profile.columns)]
    return Table(columns, [origin])


def _read(array: Callable[[str], pa.Array], x: int, form: Form) -> pa.Array:
    return array(f"{form} {x}")
