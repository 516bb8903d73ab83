"""A table, put together again from its passages so that each row can be cited."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from rag_core.errors import InputError
from rag_core.library.corpus import Corpus, DocumentText
from rag_core.messages import listed, say
from rag_core.reading.blocks import TOTAL, cells_of
from rag_core.sheets.columns import Column
from rag_core.sheets.records import filled_down, records_of
from rag_core.storage.records import LiveRevision, Quote, Sheet, StoredPassage
from rag_core.text.marks import standing
from rag_core.text.normalising import fold

_FURTHEST = 200
"""Outside a spreadsheet, a table is followed for this many passages to either side."""


@dataclass(frozen=True, eq=False)
class Table:
    header: Quote
    rows: list[Quote]
    columns: list[Column]
    left_out: int
    """How many rows are the table's own totals and remarks. With its totals, everything would count twice."""
    filled_down: list[str]
    """The names of the columns whose labels were copied into the blank cells below them."""
    struck: int = 0
    """How many rows are wholly struck out."""

    @property
    def name(self) -> str:
        passage = self.header.passage
        return ", ".join(filter(None, [passage.source, passage.heading]))

    def column(self, name: str | None) -> Column:
        for column in self.columns:
            if fold(column.name) == fold(name or ""):
                return column
        names = listed([column.name for column in self.columns], "en", 40)
        raise InputError(say("sheets.no_column", table=self.name, name=name or "", columns=names))


PlacedSheet = tuple[LiveRevision, Sheet]


def sheets_in(documents: list[LiveRevision]) -> list[PlacedSheet]:
    return [(document, Sheet(*stored)) for document in documents for stored in document.sheets or []]


def tables_of(corpus: Corpus, sheets: list[PlacedSheet]) -> list[Table]:
    loaded = (_load(corpus.text_of(document.id), sheet.start, sheet.stop) for document, sheet in sheets)
    return [table for table in loaded if table]


def holds_any(placed: PlacedSheet, passages: list[StoredPassage]) -> bool:
    document, sheet = placed
    return any(passage.revision == document.id and sheet.start <= passage.position < sheet.stop for passage in passages)


@lru_cache(maxsize=16)
def _load(text: DocumentText, start: int, stop: int) -> Table | None:
    """Loads a table, or returns None if its document was removed. It can be cached, as a revision never changes."""
    passages = text.passages(start, stop)
    return _table(passages) if passages else None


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
    return _table(whole) if is_plain and not goes_on and max(len(before), len(after)) < _FURTHEST - 1 else None


def _headers(passage: StoredPassage) -> list[str]:
    return [passage.text[part.start : part.end] for part in passage.parts if part.kind == "header_row"]


def _table(passages: list[StoredPassage]) -> Table:
    header = next(Quote(passages[0], part.start, part.end) for part in passages[0].parts if part.kind == "header_row")
    quotes: list[Quote] = []
    texts: list[str] = []
    by_formula = set()
    row_parts = ((passage, part) for passage in passages for part in passage.parts if part.kind == "row")
    for passage, part in row_parts:
        quote = Quote(passage, part.start, part.end)
        if part.is_overflow:
            texts[-1] += f" {quote.text}"
            continue
        if part.callout == TOTAL:
            by_formula.add(len(quotes))
        quotes.append(quote)
        texts.append(quote.text)

    names = _unique_names(cells_of(header.text))
    width = len(names)
    rows = [(cells_of(standing(text)) + [""] * width)[:width] for text in texts]
    struck = {index for index, row in enumerate(rows) if not any(row) and "~~" in texts[index]}
    records = [index for index in records_of(rows, by_formula) if index not in struck]
    grid = [[rows[index][position] for index in records] for position in range(width)]

    filled_names = []
    for position, name in enumerate(names):
        filled_cells = filled_down(grid[position])
        if not filled_cells:
            break
        grid[position] = filled_cells
        filled_names.append(name)

    columns = [Column(name, cells, grid) for name, cells in zip(names, grid, strict=True)]
    left_out = len(rows) - len(records) - len(struck)
    return Table(header, [quotes[index] for index in records], columns, left_out, filled_names, len(struck))


def _unique_names(names: list[str]) -> list[str]:
    """Adds the column's number to each empty or repeated name, because a query refers to columns by name."""
    seen: set[str] = set()
    unique = []
    for number, name in enumerate(names, 1):
        unique.append(name if name and fold(name) not in seen else f"{name} ({number})".strip())
        seen.add(fold(name))
    return unique
