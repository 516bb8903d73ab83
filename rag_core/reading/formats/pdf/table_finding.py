"""Finds tables by their aligned cells, and gives each row its columns and each column its whole name."""

import math
import re
from dataclasses import replace
from itertools import pairwise

from rag_core.reading.formats.pdf.lines import FIGURE, LineCell, PageLine

Grid = list[list[str]]

_YEAR = re.compile(r"(?:19|20)\d\d")
_TALLEST_CELL = 8
_TALLEST_HEADER = 6


def with_wrapped_cells(page: list[PageLine]) -> list[PageLine]:
    """Joins the lines of each table row whose cells wrap.

    Word processors store a row a cell at a time, so a cell that wraps breaks the row into several lines.
    """
    rows: list[PageLine] = []
    for line in page:
        count = _level_with(rows, line)
        if count:
            first, *others = [*rows[-count:], line]
            for other in others:
                first = _merged(first, other)
            rows[-count:] = [first]
        elif rows and _continues_last_cell(rows[-1], line):
            rows[-1] = _merged(rows[-1], line)
        else:
            rows.append(line)
    return rows


def _level_with(rows: list[PageLine], line: PageLine) -> int:
    """Returns how many of the last rows stand to the left of this line, and no higher."""
    count = 0
    for row in reversed(rows[-_TALLEST_CELL - 1 :]):
        if row.right > line.left or row.bottom > line.y + 0.7 * line.size or abs(row.size - line.size) > 2:
            break
        count += 1
    # Beside a cell that is centred in its row, a wrapped cell reaches as far above as it does below.
    reach = line.y + (line.y - rows[-1].bottom) + 0.3 * line.size if count else 0
    while 0 < count < len(rows) and rows[-count - 1].y < reach and _is_stacked(rows[-count - 1], rows[-count]):
        count += 1
    is_beside = 0 < count <= _TALLEST_CELL and abs(rows[-count].y - line.y) < 2 * line.size + rows[-count].depth
    return count if is_beside else 0


def _is_stacked(upper: PageLine, lower: PageLine) -> bool:
    return (
        len(upper.cells) == 1
        and 0 < upper.y - lower.y < 1.5 * lower.size
        and _is_aligned(upper.cells[0], lower.cells[0])
    )


def _continues_last_cell(row: PageLine, line: PageLine) -> bool:
    if len(row.cells) < 2 or FIGURE.fullmatch(line.cells[0].text) or FIGURE.fullmatch(row.cells[-1].text):
        return False
    is_under = row.cells[-2].right < line.left < row.right
    return is_under and 0 < row.y - line.y < row.depth + 1.5 * line.size and row.depth < _TALLEST_CELL * 1.3 * line.size


def _merged(row: PageLine, line: PageLine) -> PageLine:
    cells = list(row.cells)
    for cell in line.cells:
        under = [n for n, other in enumerate(cells) if _overlap(cell, other) > 0]
        if under:
            cells[under[-1]] = cells[under[-1]].with_next(cell)
        else:
            cells.append(cell)
    top = max(row.y, line.y)
    cells.sort(key=lambda cell: cell.left)
    return replace(row, cells=tuple(cells), y=top, depth=top - min(row.bottom, line.bottom))


def find_tables(page: list[PageLine]) -> list[range]:
    runs: list[list[int]] = []
    for index, line in enumerate(page):
        if len(line.cells) < 2:
            continue
        if runs and _same_table(page[runs[-1][-1] : index + 1], [page[n] for n in runs[-1]]):
            runs[-1].append(index)
        else:
            runs.append([index])
    tables: list[range] = []
    for run in (run for run in runs if _is_table([page[n] for n in run])):
        # The header may begin above the first row, with lines that stand to the right of the first column.
        start = run[0]
        floor = max(tables[-1].stop if tables else 0, start - _TALLEST_HEADER)
        table_left = min(page[n].left for n in run)
        edge = min(page[n].cells[0].right for n in run if page[n].left < table_left + 30)
        while start > floor and page[start - 1].left > edge and _is_header_line(page[start - 1], page[start]):
            start -= 1
        tables.append(range(start, run[-1] + 1))
    return tables


def _same_table(lines: list[PageLine], so_far: list[PageLine]) -> bool:
    """Tells whether the first and the last of `lines` are rows of one table.

    Between two rows there may be a few labels that keep to the first column. A new header starts a new table.
    """
    above, *between, below = lines
    if len(between) > 4 or not -above.size < above.y - below.y < above.depth + (len(between) + 1.7) * 2 * below.size:
        return False
    if between and _has_figures(above) and not _has_figures(below):
        return False
    edge = max(line.cells[1].left for line in [*so_far[-3:], below])
    is_header = not any(map(_has_figures, so_far))
    return all(line.right < edge or (is_header and line.left > below.cells[0].right) for line in between)


def _is_table(rows: list[PageLine]) -> bool:
    aligned = [
        row
        for row, other in zip(rows, [*rows[1:], *rows[-2:-1]], strict=False)
        if sum(any(_is_aligned(cell, mate) for mate in other.cells) for cell in row.cells[1:]) >= len(row.cells) / 2
    ]
    is_plain = max(len(row.cells) for row in rows) == 2 and not any(map(_has_figures, rows))
    if len(aligned) >= max(3 if is_plain else 2, len(rows) / 3):
        return True
    return len(rows) > 1 and any(map(_has_figures, rows)) and len(rows[-1].cells) > 2


def _is_aligned(cell: LineCell, other: LineCell) -> bool:
    if FIGURE.fullmatch(cell.text) and FIGURE.fullmatch(other.text):
        return _overlap(cell, other) > 0
    return min(abs(cell.left - other.left), abs(cell.right - other.right), abs(cell.middle - other.middle)) < 6


def _is_header_line(line: PageLine, below: PageLine) -> bool:
    return (
        0 < line.bottom - below.y < 2 * line.size
        and len(line.text) < 60
        and line.size < below.size + 1
        and not line.text.isupper()
    )


def _has_figures(line: PageLine) -> bool:
    return any(FIGURE.fullmatch(cell.text) and not _YEAR.fullmatch(cell.text) for cell in line.cells[1:])


def grid(lines: list[PageLine]) -> tuple[list[str] | None, Grid]:
    """Returns a table's header, or None if it has none, and its rows."""
    body_start = next((n for n, line in enumerate(lines[: _TALLEST_HEADER + 3]) if _has_figures(line)), None)
    if body_start is None or (body_start > 2 and len({len(line.cells) for line in lines[:body_start]}) == 1):
        body_start = next(n for n, line in enumerate(lines) if len(line.cells) > 1) + 1
    columns = _columns(lines[body_start:] or lines)
    while (
        body_start and len(lines[body_start - 1].cells) == 1 and _column(lines[body_start - 1].cells[0], columns) == 0
    ):
        body_start -= 1
    header = _header(lines[:body_start], columns) if body_start else None
    return header, _with_groups_named(_rows(lines[body_start:], columns))


def _with_groups_named(rows: Grid) -> Grid:
    """Repeats a first cell that stands for several rows, each of which has its own name in the second column.

    A row of figures alone is a total, and belongs to no row above it.
    """
    unnamed = [row for row in rows if not row[0]]
    are_whole = all(len(row) > 2 and all(row[1:]) for row in rows if any(row[1:]))
    are_names = all(re.match(r"[^\W\d]{2}", row[1] if not row[0] else row[0]) for row in rows if len(row) > 2)
    if are_whole and are_names and 4 * len(unnamed) >= len(rows):
        for above, row in pairwise(rows):
            row[0] = row[0] or above[0]
    return rows


def _columns(rows: list[PageLine]) -> list[LineCell]:
    """Returns the extent of each column.

    The fullest rows set the columns. Other rows add one only where they have a cell in a gap.
    """
    columns: list[LineCell] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        if len(row.cells) <= 1 and columns:
            continue
        for cell in row.cells:
            under = [n for n, column in enumerate(columns) if _overlap(cell, column) > 0]
            if not under:
                columns.append(cell._replace(text=""))
            elif len(under) == 1 and sum(_overlap(other, columns[under[0]]) > 0 for other in row.cells) == 1:
                columns[under[0]] = columns[under[0]].with_next(cell)._replace(text="")
    return sorted(columns, key=lambda column: column.left)


def _overlap(cell: LineCell, other: LineCell) -> float:
    return min(cell.right, other.right) - max(cell.left, other.left)


def _column(cell: LineCell, columns: list[LineCell]) -> int:
    return max(range(len(columns)), key=lambda n: _overlap(cell, columns[n]))


def _header(lines: list[PageLine], columns: list[LineCell]) -> list[str]:
    names: Grid = [[] for _ in columns]
    lines = [*lines[:-1], _cut_at_columns(lines[-1], columns)]
    for line in lines:
        for cell, spanned in zip(line.cells, _spans(line, columns, is_last=line is lines[-1]), strict=True):
            for n in spanned:
                names[n].append(cell.text)
    return [" ".join(name) for name in names]


def _cut_at_columns(line: PageLine, columns: list[LineCell]) -> PageLine:
    """Parts names that stand so close together that they were taken for one, where each is over its own column."""
    cells: list[LineCell] = []
    for cell in line.cells:
        names: list[LineCell] = []
        for word in cell.words:
            if names and _column(word, columns) == _column(names[-1], columns):
                names[-1] = names[-1].with_next(word)
            else:
                names.append(word)
        is_aligned = all(_is_aligned(name, columns[_column(name, columns)]) for name in names)
        are_apart = all(following.left - name.right > 0.3 * line.size for name, following in pairwise(names))
        cells += names if len(names) > 1 and is_aligned and are_apart else [cell]
    return replace(line, cells=tuple(cells))


def _spans(line: PageLine, columns: list[LineCell], *, is_last: bool) -> list[range]:
    """Returns the columns that each cell of a header line names.

    A name above the last line may be centred over several columns, and belongs to each.
    """
    home_columns = [_column(cell, columns) for cell in line.cells]
    spans = [range(n, n + 1) for n in home_columns]
    for index, cell in enumerate(line.cells):
        if (is_last and len(line.cells) >= len(columns) - 1) or home_columns[index] == 0:
            continue
        start = spans[index - 1].stop if index else 1
        stop = home_columns[index + 1] if index + 1 < len(home_columns) else len(columns)
        home = home_columns[index]
        candidates = (range(first, end) for first in range(start, home + 1) for end in range(home + 1, stop + 1))
        centred = [span for span in candidates if _is_centred(cell, columns[span[0] - 1 : span[-1] + 1], line.size)]
        # A name spans no more than an equal share of the columns after the first.
        share = math.ceil((len(columns) - 1) / sum(n > 0 for n in home_columns))
        spans[index] = max((span for span in centred if len(span) <= share), key=len, default=spans[index])
    return spans


def _is_centred(name: LineCell, columns: list[LineCell], size: float) -> bool:
    """Tells whether a name is centred over all of `columns` but the first.

    Figures stand at the right of their column, so it may begin anywhere after the column before it.
    """
    before, first, *_ = columns
    earliest_left = max(before.right, first.left - 5 * size)
    right = columns[-1].right
    return (earliest_left + right) / 2 - size <= name.middle <= (first.left + right) / 2 + 1.5 * size


def _rows(lines: list[PageLine], columns: list[LineCell]) -> Grid:
    rows: Grid = []
    for above, line in zip([None, *lines], lines, strict=False):
        row = [""] * len(columns)
        for cell in line.cells:
            n = _column(cell, columns) if len(line.cells) > 1 or cell.left > columns[0].right else 0
            row[n] = f"{row[n]} {cell.text}".strip()
        if above and _wraps(above, line, rows[-1], row, columns[0]):
            rows[-1] = [f"{upper} {lower}".strip() for upper, lower in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _wraps(above: PageLine, line: PageLine, last: list[str], row: list[str], first_column: LineCell) -> bool:
    """Tells whether `row`, from `line`, is the wrapped rest of `last`, the row above it."""
    if above.bottom - line.y > 1.5 * line.size:
        return False
    if any(FIGURE.fullmatch(upper) and lower for upper, lower in zip(last, row, strict=True)):
        return False
    if not any(last[1:]):  # a label by itself: the first half of a long one, or the name of a group of rows
        is_full = above.right > first_column.right - 5 * line.size and len(last[0]) > 40
        return not last[0].endswith(":") and (row[0][:1].islower() or is_full)
    return not _has_figures(line) and (not row[0] or (row[0][0].islower() and not all(row)))
