"""What calamine leaves out of a sheet: number formats, what is hidden or struck out, formulas that sum, and notes."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from rag_core.reading.looks import Look, struck

Place = tuple[int, int]
"""A cell's row and column, counted from 0."""

# ECMA-376 part 1, section 18.8.30. Formats 5 to 8 and 42 to 44 take the currency of whoever opens the file.
BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"}
BUILT_IN |= dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0") | dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00")
MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_CELL = re.compile(r"([A-Z]+)(\d+)")
_DOWN_A_COLUMN = re.compile(r"(?:SUM|AVERAGE|SUBTOTAL)\((?:\d+,)?(?:\$?([A-Z]+)\$?(\d+):\$?\1\$?(\d+)|\w*\[[^@]+\])\)")


@dataclass
class Looks:
    formats: dict[Place, str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    folded_rows: set[int] = field(default_factory=set)
    """These are out of view for now, in a closed group or behind a filter. They are not in `hidden_rows`."""
    hidden_columns: set[int] = field(default_factory=set)
    totals: set[int] = field(default_factory=set)
    notes: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """The first and last cell of each merged range, for the file formats in which calamine does not give them."""
    struck_cells: set[Place] = field(default_factory=set)
    without_values: dict[Place, str] = field(default_factory=dict)
    """What to show for each error, and for each formula that was never calculated."""
    _written: dict[Place, str] = field(default_factory=dict)

    def add_runs(self, place: Place, runs: Sequence[tuple[str, Look]]) -> None:
        """Records a cell's text from its runs, if any of them looks different from the cell as a whole."""
        if any(look != Look(place in self.struck_cells) for _, look in runs):
            self._written[place] = "".join(look.of(text) for text, look in runs).strip()

    def as_seen(self, place: Place, text: str) -> str:
        if place in self.without_values:
            return self.without_values[place]
        return self._written.get(place) or (struck(text) if place in self.struck_cells else text)

    def fold(self, rows: Container[int]) -> None:
        self.folded_rows |= {y for y in self.hidden_rows if y in rows}
        self.hidden_rows -= self.folded_rows


def sums_above(formula: str, place: Place) -> bool:
    """Whether a formula, as Excel writes it, totals the cells above it in its own column.

    A running total does not count, nor does a figure beside the table.
    """
    match = _DOWN_A_COLUMN.fullmatch(formula)
    if not match:
        return False
    column, first_row, last_row = match.groups()
    if not column:  # The formula names a table's column, not a range of cells.
        return formula.startswith("SUBTOTAL")
    y, x = place
    first = place_of(column + first_row)
    return first is not None and first[1] == x and int(first_row) < int(last_row) <= y


def place_of(reference: str | None) -> Place | None:
    if not (match := _CELL.fullmatch(reference or "")):
        return None
    x = 0
    for letter in match[1]:
        x = 26 * x + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, x - 1
