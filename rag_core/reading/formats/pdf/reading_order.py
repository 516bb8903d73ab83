"""Puts a page's lines in reading order.

The order in which a PDF stores its text is usually right, and is changed only where it cannot be.
"""

from dataclasses import replace
from itertools import groupby

from rag_core.reading.formats.pdf.lines import PageLine

_MOST_STRETCHES = 150
_FEWEST_COLUMN_LINES = 4


def in_reading_order(page: list[PageLine]) -> list[PageLine]:
    stretches = _stretches(_with_columns_apart(page))
    boxes = [
        (min(line.left for line in run), max(line.right for line in run), run[0].y, run[-1].bottom) for run in stretches
    ]
    order: list[int] = []
    waiting = dict.fromkeys(range(len(stretches)))

    def take(n: int) -> None:
        """Adds a stretch to the order, after any waiting stretches that must come before it."""
        del waiting[n]
        if len(stretches) <= _MOST_STRETCHES:
            for other in list(waiting):
                if other in waiting and _precedes(boxes[other], boxes[n]):
                    take(other)
        order.append(n)

    while waiting:
        take(next(iter(waiting)))
    return [line for n in order for line in stretches[n]]


def _precedes(box: tuple[float, float, float, float], other: tuple[float, float, float, float]) -> bool:
    """Tells whether a box stands wholly above the other in the same column, or level with it and wholly to its left."""
    left, right, top, bottom = box
    other_left, other_right, other_top, other_bottom = other
    if left < other_right and right > other_left:
        return bottom > other_top
    return right <= other_left and top >= other_bottom and bottom <= other_top


def _stretches(page: list[PageLine]) -> list[list[PageLine]]:
    """Splits a page into runs of lines that go steadily down it."""
    runs: list[list[PageLine]] = []
    for line in page:
        if runs and 0 < runs[-1][-1].y - line.y < runs[-1][-1].depth + 4 * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs


def _with_columns_apart(page: list[PageLine]) -> list[PageLine]:
    """Separates columns of prose, which some files store a line at a time, across the page."""
    lines: list[PageLine] = []
    rest = page
    while rest:
        count = len(rest[0].cells)
        starts = [cell.left for cell in rest[0].cells]
        run = next(list(group) for _, group in groupby(rest, key=lambda line: count > 1 and _fits(line, starts)))
        if count > 1 and _is_prose(run):
            placed = [(_column(cell.left, starts), replace(line, cells=(cell,))) for line in run for cell in line.cells]
            lines += [line for _, line in sorted(placed, key=lambda pair: pair[0])]
        else:
            run = rest[:1] if count == 1 else run
            lines += run
        rest = rest[len(run) :]
    return lines


def _column(left: float, starts: list[float]) -> int:
    return min(range(len(starts)), key=lambda n: abs(starts[n] - left))


def _fits(line: PageLine, starts: list[float]) -> bool:
    ends = [*starts[1:], float("inf")]
    for cell in line.cells:
        column = _column(cell.left, starts)
        if not (abs(cell.left - starts[column]) < 3 * line.size and cell.right < ends[column]):
            return False
    return True


def _is_prose(run: list[PageLine]) -> bool:
    full = [line for line in run if len(line.cells) == len(run[0].cells)]
    columns = zip(*(line.cells for line in full), strict=True)
    return len(full) >= _FEWEST_COLUMN_LINES and all(
        sum(len(cell.text.split()) >= 4 for cell in column) > 0.7 * len(full)
        and sum(cell.text[0].islower() or "가" <= cell.text[0] <= "힣" for cell in column) > 0.4 * len(full)
        for column in columns
    )
