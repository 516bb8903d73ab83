"""One column of a table: what kind it is, and its cells as Arrow arrays. Each different cell is parsed once."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import pyarrow as pa

from rag_core.sheets import cells, vocabulary

_IDENTIFIER = re.compile(
    r"(?i:\b(?:id|no|nr|num|number|ref|code|zip|postcode|phone|ext|extension|isbn|sku)\b)|[a-z]I[Dd]$|_id$|#"
    r"|번호|코드|사번|학번"
)
_COUNT_OF = re.compile(r"(?i)(?:number|num|no\.?|#) of")
_ONE_THING = re.compile(r"(?i)(?!children|people|staff)[a-z]+(?<!s)(?<!ed)")
"""This matches a singular noun: Order, but not Orders or Ordered."""
_A_YEAR = re.compile(r"19\d\d|20[0-4]\d")
_YES = set("yes y true t o ✓ ☒ 예 네 유 있음".split())
_NO = set("no n false f x ☐ 아니오 아니요 무 없음".split())
_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: list[str]
    siblings: list[list[str]]
    """The cells of every column of the table, this one included."""

    @cached_property
    def distinct(self) -> dict[str, str]:
        """Maps each different value, in its `same_form`, to its commonest spelling. Blanks are left out."""
        counted = reversed(self._counts.most_common())
        return {key: cell for cell, _ in counted if (key := cells.same_form(cell)) not in cells.BLANKS}

    @cached_property
    def kind(self) -> Literal["flag", "date", "identifier", "number", "text"]:
        sample = self._sample
        meanings = vocabulary.meanings_in(self.name)
        if sample and {cells.same_form(cell) for cell in sample} <= _YES | _NO:
            return "flag"
        if sum(map(cells.looks_like_date, sample)) > 0.6 * len(sample):
            return "date"
        are_years = len(sample) > 3 and all(map(_A_YEAR.fullmatch, sample)) and not self._numbers_its_rows()
        is_dated = meanings & {"date", "year"} or (are_years and not vocabulary.is_a("measure", self.name))
        if sample and is_dated and all(map(cells.as_date, sample)) and not meanings & {"price", "pay"}:
            return "date"
        if sum(map(cells.looks_like_number, sample)) <= 0.6 * len(sample):
            return "identifier" if _IDENTIFIER.search(self.name) or self._has_codes() else "text"
        is_named_as_id = _IDENTIFIER.search(self.name) and not _COUNT_OF.match(self.name)
        is_padded = any(re.fullmatch(r"0\d+", cell) for cell in sample)
        return "identifier" if is_named_as_id or is_padded or self._numbers_its_rows() else "number"

    @property
    def variety(self) -> float:
        """The number of different cells as a share of all cells. It is 1 if no cell repeats."""
        return len(self._counts) / max(1, len(self.cells))

    @property
    def yes(self) -> list[str]:
        return [cell for key, cell in self.distinct.items() if key in _YES]

    @cached_property
    def yes_of_two(self) -> list[str]:
        """The positive value, if the column has two values and one denies the other: Paid and Unpaid, 완료 and 미완료.

        For any other column the list is empty.
        """
        if len(self.distinct) != 2:
            return []
        short, long = sorted(self.distinct, key=len)
        is_denied = re.fullmatch(rf"(?:un|in|no[nt]|[미불비안])\W?{re.escape(short)}", long)
        return [self.distinct[short]] if is_denied else []

    @cached_property
    def units(self) -> list[str]:
        """The units that the column's numbers are written with."""
        return sorted({cells.unit_of(cell) for cell, number in self._numbers.items() if number is not None} - {""})

    @property
    def unit(self) -> str:
        return self.units[0] if len(self.units) == 1 else ""

    @property
    def is_in_currency(self) -> bool:
        return not cells.CURRENCIES.isdisjoint(self.units)

    @cached_property
    def date_parts(self) -> set[str]:
        return {part for cell in self._sample if cells.as_date(cell) for part in cells.parts_given(cell)} or {"day"}

    @cached_property
    def span(self) -> tuple[Any, Any]:
        """The column's least and greatest number or date. Both are None if no cell can be read as one."""
        parsed = self._dates if self.kind == "date" else self._numbers
        values = [value for value in parsed.values() if value is not None]
        return min(values, default=None), max(values, default=None)

    @cached_property
    def labels(self) -> pa.Array:
        """The cells as text, with one spelling for those that have the same form. A blank cell is null."""
        return self._array(lambda cell: self.distinct.get(cells.same_form(cell)), pa.string())

    @cached_property
    def values(self) -> pa.Array:
        """The cells as dates, or else as exact numbers. Raises `AmbiguousError` if they can be read in two ways."""
        if self.kind == "date":
            return self._array(self._dates.get, pa.date32())
        places = max((-int(number.as_tuple().exponent) for number in self._numbers.values() if number), default=0)
        return self._array(self._numbers.get, pa.decimal256(70, max(0, places)))

    @cached_property
    def unit_labels(self) -> pa.Array:
        return self._array(cells.unit_of, pa.string())

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.cells)

    @cached_property
    def _sample(self) -> list[str]:
        spread = list(self._counts)[:: len(self._counts) // _SAMPLE + 1]
        return [cell for cell in spread if cells.same_form(cell) not in cells.BLANKS]

    @cached_property
    def _numbers(self) -> dict[str, Decimal | None]:
        sheet_cells = (cell for sibling in self.siblings for cell in sibling[:500])
        read = cells.number_reader(sorted(self._counts), sheet_cells)
        return {cell: read(cell) for cell in self._counts}

    @cached_property
    def _dates(self) -> dict[str, date | None]:
        read = cells.date_reader(self._counts, is_korean=bool(re.search("[가-힣]", self.name)))
        return {cell: read(cell) for cell in self._counts}

    def _array(self, read: Callable[[str], object], kind: pa.DataType) -> pa.Array:
        encoded = pa.array(self.cells, pa.string()).dictionary_encode()
        return pa.array([read(cell) for cell in encoded.dictionary.to_pylist()], kind).take(encoded.indices)

    def _has_codes(self) -> bool:
        is_first = self.cells is self.siblings[0]
        return is_first and bool(self._sample) and all(re.fullmatch(r"[\w-]*\d", cell) for cell in self._sample)

    def _numbers_its_rows(self) -> bool:
        """Says whether the column's whole numbers are labels and not amounts.

        They are labels if the header names one thing, if they rise by one, or if they are the first column and either
        never repeat or only count upwards. They are never labels under the name of a measure.
        """
        if len(self.cells) < 3 or vocabulary.is_a("measure", self.name) or _COUNT_OF.match(self.name):
            return False
        if not all(re.fullmatch(r"[0-9]{1,18}(?:\.0)?", cell) for cell in self._counts):
            return False
        if vocabulary.is_a("thing", self.name) and _ONE_THING.fullmatch(self.name):
            return True
        steps = {float(below) - float(above) for above, below in pairwise(self.cells)}
        is_first = self.cells is self.siblings[0]
        return (steps == {1} and len(self.cells) > 3) or (is_first and (self.variety == 1 or steps <= {0, 1}))
