"""A table as queries see it, and the way from one of its rows back to the passage that quotes it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import pyarrow as pa

from rag_core.errors import InputError
from rag_core.library.corpus import DocumentText
from rag_core.messages import listed, say
from rag_core.reading.tables.profiles import TableProfile
from rag_core.sheets.columns import Column
from rag_core.storage.records import Quote
from rag_core.text.normalising import fold


@dataclass(frozen=True, eq=False)
class Origin:
    """One table of one document."""

    text: DocumentText
    header: Quote
    profile: TableProfile
    array: Callable[[str], pa.Array]
    is_outdated: bool = False
    """Its typed cells are missing, so it was put together from the text of its passages."""

    @property
    def name(self) -> str:
        passage = self.header.passage
        return ", ".join(filter(None, [passage.source, passage.heading]))

    def quote(self, row: int) -> Quote:
        position, start, end = (places[row].as_py() for places in self._places)
        passages = self.text.passages(position, position + 1)
        if not passages:
            raise InputError(say("sheets.not_a_table"))
        return Quote(passages[0], start, end)

    @cached_property
    def _places(self) -> list[pa.Array]:
        return [self.array(name) for name in ("position", "start", "end")]


@dataclass(frozen=True, eq=False)
class Table:
    columns: list[Column]
    stretches: list[Origin]
    """Where its rows come from, in order. A table whose months were turned into rows has its origin once for each."""
    file_column: Column | None = None
    """Where files of one shape were joined, the column that says which each row is from."""
    month_column: Column | None = None
    """Where months stood across the top, the column that they were turned into."""

    @cached_property
    def origins(self) -> list[Origin]:
        return list(dict.fromkeys(self.stretches))

    @property
    def size(self) -> int:
        return self.columns[0].profile.size

    @property
    def name(self) -> str:
        return listed([origin.name for origin in self.origins], "en", 2)

    @property
    def id(self) -> str:
        ids = "+".join(origin.header.passage.passage_id for origin in self.origins)
        return f"{ids}/months" if self.month_column else ids

    def column(self, name: str | None) -> Column:
        if column := self._by_name.get(fold(name or "")):
            return column
        names = listed([column.name for column in self.columns], "en", 40)
        raise InputError(say("sheets.no_column", table=self.name, name=name or "", columns=names))

    def quote(self, row: int) -> Quote:
        starts = [0, *accumulate(origin.profile.columns[0].size for origin in self.stretches)]
        n = bisect_right(starts, row) - 1
        return self.stretches[n].quote(row - starts[n])

    def shown(self, rows: pa.Array, columns: Iterable[Column] | None = None) -> list[list[str]]:
        """Gives the cells of these rows as the sheet shows them."""
        by_column = [column.cells("text").take(rows).to_pylist() for column in columns or self.columns]
        return [list(cells) for cells in zip(*by_column, strict=True)]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {fold(column.name): column for column in self.columns}
