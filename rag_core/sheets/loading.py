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
"""Passages to either side, in a document that is no spreadsheet."""


@dataclass(frozen=True, eq=False)
class Table:
    header: Quote
    rows: list[Quote]
    columns: list[Column]
    left_out: int
    """Its own totals and remarks, which would count everything twice."""
    filled_down: list[str]
    struck: int = 0
    """Rows that are wholly struck out."""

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
    """A revision never changes, so its table can be kept. None if it was removed meanwhile."""
    passages = text.passages(start, stop)
    return _table(passages) if passages else None


def holding(corpus: Corpus, passage: StoredPassage) -> Table | None:
    """The table of a Word file, PDF or web page that a passage is part of. Each of its passages repeats the header."""
    if len(own := _headers(passage)) != 1:
        return None
    near = corpus.passages_near(passage, _FURTHEST, _FURTHEST - 1)
    before, after = (
        list(takewhile(lambda other: other.heading == passage.heading and own[0] in _headers(other), side))
        for side in (
            [other for other in reversed(near) if other.position < passage.position],
            [other for other in near if other.position > passage.position],
        )
    )
    whole = [*reversed(before), passage, *after]
    is_plain = all(len(_headers(passage)) == 1 and not passage.by_ocr for passage in whole)
    # Rows that go on over a page without their header cannot be told from another table's.
    goes_on = any(passage.position == whole[-1].position + 1 and passage.parts[0].kind == "row" for passage in near)
    return _table(whole) if is_plain and not goes_on and max(len(before), len(after)) < _FURTHEST - 1 else None


def _headers(passage: StoredPassage) -> list[str]:
    return [passage.text[part.start : part.end] for part in passage.parts if part.kind == "header_row"]


def _table(passages: list[StoredPassage]) -> Table:
    header = next(Quote(passages[0], part.start, part.end) for part in passages[0].parts if part.kind == "header_row")
    quotes: list[Quote] = []
    texts: list[str] = []
    by_formula = set()
    for passage, part in ((of_row, part) for of_row in passages for part in of_row.parts if part.kind == "row"):
        quote = Quote(passage, part.start, part.end)
        if part.is_overflow:
            texts[-1] += f" {quote.text}"
            continue
        if part.callout == TOTAL:
            by_formula.add(len(quotes))
        quotes.append(quote)
        texts.append(quote.text)
    names = _each_once(cells_of(header.text))
    rows = [(cells_of(standing(text)) + [""] * len(names))[: len(names)] for text in texts]
    struck = {n for n, row in enumerate(rows) if not any(row) and "~~" in texts[n]}
    kept = [n for n in records_of(rows, by_formula) if n not in struck]
    grid, filled = [[rows[n][x] for n in kept] for x in range(len(names))], []
    for x, name in enumerate(names):
        if not (down := filled_down(grid[x])):
            break
        grid[x] = down
        filled.append(name)
    columns = [Column(name, own, grid) for name, own in zip(names, grid, strict=True)]
    return Table(header, [quotes[n] for n in kept], columns, len(rows) - len(kept) - len(struck), filled, len(struck))


def _each_once(names: list[str]) -> list[str]:
    """A query names its columns."""
    first = {fold(name): n for n, name in reversed(list(enumerate(names)))}
    return [name if name and first[fold(name)] == n else f"{name} ({n + 1})".strip() for n, name in enumerate(names)]
