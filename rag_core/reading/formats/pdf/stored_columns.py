"""Puts the rows of a table together again, where a file stores it, or OCR gives it, a column at a time."""

from dataclasses import replace
from itertools import pairwise

from rag_core.reading.formats.pdf.lines import PageLine

_FEWEST_ROWS = 3
_MOST_COLUMNS_ON_A_PAGE = 60


def with_rows_rejoined(page: list[PageLine]) -> list[PageLine]:
    columns = [run for run in _columns(page) if len(run) >= _FEWEST_ROWS]
    if not 1 < len(columns) <= _MOST_COLUMNS_ON_A_PAGE:
        return page
    replacements: dict[PageLine, list[PageLine]] = {}
    for first in sorted(filter(_is_terse, columns), key=lambda run: -sum(map(_has_figure, run))):
        table = _beside(first, [run for run in columns if run[0] not in replacements and run[-1] not in replacements])
        if first[0] not in replacements and _is_table(table):
            lines = {line for column in table for line in column}
            # The table's rows take the place of its first stored line, and its other lines are dropped.
            replacements |= {line: [] for line in lines}
            first_stored = next(line for line in page if line in lines)
            replacements[first_stored] = _rows(table)
    return [row for line in page for row in replacements.get(line, [line])]


def _columns(page: list[PageLine]) -> list[list[PageLine]]:
    """Splits a page into runs of lines that are stored one under another."""
    runs: list[list[PageLine]] = []
    for above, line in pairwise([None, *page]):
        assert line is not None
        if above and 0 < above.y - line.y < 4 * line.size and line.left < above.right and line.right > above.left:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _beside(first: list[PageLine], columns: list[list[PageLine]]) -> list[list[PageLine]]:
    """Returns `first`, followed by the parts of other columns that stand line for line beside it."""
    table = [first]
    for column in columns:
        part = [line for line in column if first[-1].y - 2 < line.y < first[0].y + 2]
        level = sum(any(_is_level(line, other) for other in part) for line in first)
        if column is not first and level >= max(_FEWEST_ROWS, 0.75 * len(first), 0.6 * len(part)):
            left, right = min(line.left for line in part), max(line.right for line in part)
            if all(line.right < left or line.left > right for taken in table for line in taken):
                table.append(part)
    return table


def _is_table(columns: list[list[PageLine]]) -> bool:
    """Tells whether the columns are a table.

    Unlike prose in columns, or a row whose cells wrap, a table has a column of figures or lines that stand apart.
    """
    if len(columns) < 2 or any(
        sum(line.text[0].islower() for line in run) > len(run) / 3 for run in columns[1:] if not _is_terse(run)
    ):
        return False
    first = columns[0]
    if sum(map(_has_figure, first)) >= max(2, 0.6 * len(first)):
        return True
    is_spaced = all(above.y - line.y > 1.45 * line.size for above, line in pairwise(first))
    return is_spaced and len(columns) > 2 and len({len(run) for run in columns}) == 1


def _rows(columns: list[list[PageLine]]) -> list[PageLine]:
    rows: list[PageLine] = []
    for line in sorted((line for column in columns for line in column), key=lambda line: -line.y):
        if rows and _is_level(rows[-1], line):
            rows[-1] = replace(rows[-1], cells=tuple(sorted(rows[-1].cells + line.cells, key=lambda cell: cell.left)))
        else:
            rows.append(line)
    return rows


def _is_level(line: PageLine, other: PageLine) -> bool:
    return abs(line.y - other.y) < 0.3 * line.size


def _is_terse(run: list[PageLine]) -> bool:
    return sum(len(line.text.split()) <= 3 * len(line.cells) for line in run) >= 0.8 * len(run)


def _has_figure(line: PageLine) -> bool:
    return 2 * sum(map(str.isdigit, line.text)) >= sum(map(str.isalnum, line.text)) > 0
