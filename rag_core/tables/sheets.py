"""A spreadsheet's table, put together again from its passages so that each row can be cited."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from rag_core.reading.blocks import cells_of
from rag_core.storage.catalog import Catalog
from rag_core.storage.records import Quote
from rag_core.tables import cells

_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?:?|sum|total [a-z ]{1,20}|[합총소] ?계|총합|계", re.I)
_IDENTIFIER = re.compile(r"(?i:\b(?:id|no|number|code|zip|phone|year)\b)|[a-z]I[Dd]$|_id$|#|번호|코드|연도|년도")
_MEASURES = r"amount|total|price|cost|sales|revenue|qty|quantity|units|count|score|금액|수량|가격|매출|점수"
_YES, _NO = ({*"yes y true t o 예 네 1".split()}, {*"no n false f x 아니오 아니요 0".split()})


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: list[str]
    siblings: list[list[str]]

    @cached_property
    def distinct(self) -> dict[str, str]:
        """By folded form, with the commonest spelling."""
        counted = reversed(Counter(self.cells).most_common())
        return {key: cell for cell, _ in counted if (key := cells.same_form(cell)) not in cells.BLANKS}

    @cached_property
    def kind(self) -> Literal["flag", "date", "identifier", "number", "text"]:
        sample = list(self.distinct.values())[-200:]
        if sample and self.distinct.keys() <= _YES | _NO and not any(map(str.isdigit, sample)):
            return "flag"
        if sum(map(cells.looks_like_date, sample)) > 0.6 * len(sample) or (
            re.search("(?i)date|일자|날짜|일$", self.name)
            and sample
            and all(cells.as_date(each, day_first=True) for each in sample)
        ):
            return "date"
        if self._counts_its_rows():
            return "identifier"
        if sum(map(cells.looks_like_number, sample)) > 0.6 * len(sample):
            return (
                "identifier"
                if _IDENTIFIER.search(self.name) and not re.match("(?i)(?:number|no.?|#) of", self.name)
                else "number"
            )
        return "text"

    def _counts_its_rows(self) -> bool:
        """Whole numbers that never repeat, in the first column or rising by one, are labels and not amounts."""
        if len(self.cells) < 3 or not all(re.fullmatch(r"[0-9]+(?:\.0)?", cell) for cell in self.cells):
            return False
        numbers = [float(cell) for cell in self.cells]
        rises_by_one = len(numbers) > 3 and all(b - a == 1 for a, b in pairwise(numbers))
        is_label = self.cells is self.siblings[0]
        return (
            len(set(numbers)) == len(numbers)
            and (is_label or rises_by_one)
            and not re.search(_MEASURES, self.name, re.I)
        )

    @property
    def yes(self) -> set[str]:
        return self.distinct.keys() & _YES

    @cached_property
    def numbers(self) -> list[Decimal | None]:
        distinct = set(self.cells)
        read = cells.number_reader(sorted(distinct), (cell for other in self.siblings for cell in other[:500]))
        known = {cell: read(cell) for cell in distinct}
        return [known[cell] for cell in self.cells]

    @cached_property
    def dates(self) -> list[date | None]:
        distinct = dict.fromkeys(self.cells)
        read = cells.date_reader(distinct)
        known = {cell: read(cell) for cell in distinct}
        return [known[cell] for cell in self.cells]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    header: Quote
    rows: list[Quote]
    columns: list[Column]
    totals_left_out: int
    """The sheet's own rows of totals, which would count everything twice."""


@lru_cache(maxsize=6)
def load(catalog: Catalog, revision: int, start: int, stop: int) -> Table | None:
    """A revision never changes, so its table can be kept. None if it was removed meanwhile."""
    passages = catalog.passages_of(revision, start, stop)
    if not passages:
        return None
    header = next(Quote(passages[0], part.start, part.end) for part in passages[0].parts if part.kind == "header_row")
    quotes: list[Quote] = []
    texts: list[str] = []
    for passage, part in ((each, part) for each in passages for part in each.parts if part.kind == "row"):
        quote = Quote(passage, part.start, part.end)
        if part.is_overflow:
            texts[-1] += f" {quote.text}"
        else:
            quotes.append(quote)
            texts.append(quote.text)
    rows = [(quote, row) for quote, row in zip(quotes, map(cells_of, texts), strict=True) if not _is_total(row)]
    names = cells_of(header.text)
    grid = [[row[x] if x < len(row) else "" for _, row in rows] for x in range(len(names))]
    name = ", ".join(filter(None, [passages[0].source, passages[0].heading]))
    columns = [Column(name, own, grid) for name, own in zip(names, grid, strict=True)]
    return Table(name, header, [quote for quote, _ in rows], columns, len(quotes) - len(rows))


def _is_total(row: list[str]) -> bool:
    first, *others = [cell for cell in row if cell] or [""]
    return (
        _TOTAL.fullmatch(first) is not None
        and all(map(cells.looks_like_number, others))
        and (len(first) < 12 or not all(row))
    )
