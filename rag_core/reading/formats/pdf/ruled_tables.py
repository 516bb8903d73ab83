"""Finds tables by their drawn rules, which say exactly where a cell wraps or is merged with its neighbours."""

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import NamedTuple

from rag_core.reading.formats.pdf.lines import FIGURE, PageLine, Rect, Word

ToLines = Callable[[list[Word]], list[PageLine]]
Cell = list[PageLine]
_Place = tuple[int, int]

_NEAR = 2.5
"""Rules that are this close, in points, touch."""
_MOST_RULES = 400
_TALLEST_LONE_ROW = 4
_TALLEST_BAND = 130


@dataclass(frozen=True)
class RuledTable:
    rect: Rect
    rows: list[list[Cell]]
    """A merged cell is the same list in each place that it covers."""

    @property
    def lines(self) -> list[PageLine]:
        return list(dict.fromkeys(line for row in self.rows for cell in row for line in cell))


class _Rule(NamedTuple):
    at: float
    start: float
    end: float

    def passes(self, point: float) -> bool:
        return self.start - _NEAR <= point <= self.end + _NEAR


class _Grid(NamedTuple):
    xs: list[float]
    ys: list[float]
    """The edges of the rows, from the bottom up."""
    across: list[_Rule]
    upright: list[_Rule]


def ruled_tables(words: list[Word], drawn: list[Rect], to_lines: ToLines) -> tuple[list[RuledTable], list[Word]]:
    """Returns the tables, and the words that are in none."""
    across = _joined([_Rule(line.middle[1], line.left, line.right) for line in drawn if line.width > line.height])
    upright = _joined([_Rule(line.middle[0], line.bottom, line.top) for line in drawn if line.height > line.width])
    if len(across) < 3 or len(across) + len(upright) > _MOST_RULES:
        return [], words
    tables = []
    for rules, sides in _connected(across, upright):
        grid = _Grid(_edges(sides, rules), _edges(rules, sides), rules, sides)
        if table := _filled(grid, words, to_lines):
            tables.append(table)
            words = [word for word in words if not table.rect.holds(word.rect.middle)]
    for rules in _stacks(across):
        grid = _without_sides(rules, words, to_lines)
        if (table := _filled(grid, words, to_lines)) and _needs_its_rules(table):
            tables.append(table)
            words = [word for word in words if not table.rect.holds(word.rect.middle)]
    return tables, words


def _joined(pieces: list[_Rule]) -> list[_Rule]:
    """Joins the pieces of each rule, since many programs draw a border a cell at a time."""
    levels: list[list[_Rule]] = []
    for piece in sorted(pieces):
        if levels and piece.at - levels[-1][0].at <= _NEAR:
            levels[-1].append(piece)
        else:
            levels.append([piece])
    rules: list[_Rule] = []
    for level in levels:
        for piece in sorted(level, key=lambda piece: piece.start):
            if rules and rules[-1].at == level[0].at and rules[-1].passes(piece.start):
                rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
            else:
                rules.append(piece._replace(at=level[0].at))
    return [rule for rule in rules if rule.end - rule.start > 3 * _NEAR]


def _connected(across: list[_Rule], upright: list[_Rule]) -> list[tuple[list[_Rule], list[_Rule]]]:
    """Groups the rules that cross one another."""
    groups: list[tuple[set[_Rule], list[_Rule]]] = []
    for side in upright:
        rules = {rule for rule in across if rule.passes(side.at) and side.passes(rule.at)}
        sides = [side]
        for group in [group for group in groups if group[0] & rules]:
            groups.remove(group)
            rules |= group[0]
            sides += group[1]
        groups.append((rules, sides))
    return [(sorted(rules), sides) for rules, sides in groups if len(rules) > 1]


def _edges(rules: list[_Rule], crossing: list[_Rule]) -> list[float]:
    """Returns where the rules lie. A table may have no outer border, so the ends of the crossing rules count too."""
    ends = [min(rule.start for rule in crossing), max(rule.end for rule in crossing)]
    edges: list[float] = []
    for at in sorted([*ends, *(rule.at for rule in rules)]):
        if not edges or at - edges[-1] > 2 * _NEAR:
            edges.append(at)
    return edges


def _stacks(across: list[_Rule]) -> list[list[_Rule]]:
    """Groups rules that lie one above another and end together, as in a table that has no upright rules."""
    stacks: list[list[_Rule]] = []
    for rule in across:
        for stack in stacks:
            if abs(stack[-1].end - rule.end) <= _NEAR and rule.at - stack[-1].at < _TALLEST_BAND:
                stack.append(rule)
                break
        else:
            stacks.append([rule])
    return [stack for stack in stacks if len(stack) > 3]


def _without_sides(rules: list[_Rule], words: list[Word], to_lines: ToLines) -> _Grid:
    """Makes a grid whose columns are parted by the white space that runs down through all its rows."""
    rect = Rect(min(rule.start for rule in rules), rules[0].at, rules[0].end, rules[-1].at)
    ys = [rule.at for rule in rules]
    lines = to_lines([word for word in words if rect.holds(word.rect.middle)])
    xs, reach = [rect.left], None
    for cell in sorted((cell for line in lines for cell in line.cells), key=lambda cell: cell.left):
        if reach is not None and cell.left > reach:
            xs.append((reach + cell.left) / 2)
        reach = max(reach or cell.right, cell.right)
    # The header may have no rule above it, and the last row none below.
    pitch = min(above - below for below, above in pairwise(ys))
    for bottom, top in ((ys[0] - pitch, ys[0]), (ys[-1], ys[-1] + pitch)):
        band = rect._replace(bottom=bottom, top=top)
        beyond = to_lines([word for word in words if band.holds(word.rect.middle)])
        if sum(len(line.cells) for line in beyond) == len(xs):
            ys = sorted({*ys, bottom, top})
    return _Grid([*xs, rect.right], ys, rules, [_Rule(x, ys[0], ys[-1]) for x in xs])


def _filled(grid: _Grid, words: list[Word], to_lines: ToLines) -> RuledTable | None:
    """Puts the words in the grid's cells. Returns None unless the rules part every row and every column."""
    if len(grid.xs) < 3 or len(grid.ys) < 3:
        return None
    rect = Rect(grid.xs[0], grid.ys[0], grid.xs[-1], grid.ys[-1])
    owners = dict(_owners(grid))
    inside: dict[_Place, list[Word]] = {owner: [] for owner in owners.values()}
    for word in words:
        x, y = word.rect.middle
        if owner := owners.get((bisect(grid.ys, y) - 1, bisect(grid.xs, x) - 1)):
            inside[owner].append(word)
    cells = {owner: sorted(to_lines(held), key=lambda line: -line.y) for owner, held in inside.items()}
    filled = [cell for cell in cells.values() if cell]
    if len(filled) < max(4, len(cells) / 3) or any(map(_holds_several, filled)):
        return None
    if len(grid.ys) == 3 and max(map(len, filled)) > _TALLEST_LONE_ROW:
        return None
    columns = range(len(grid.xs) - 1)
    rows = [[cells[owners[row, column]] for column in columns] for row in reversed(range(len(grid.ys) - 1))]
    if any(map(_has_unruled_rows, rows)):
        return None
    is_own = [any(row[n] and (not n or row[n] is not row[n - 1]) for row in rows) for n in columns]
    rows = [list(compress(row, is_own)) for row in rows if any(row)]
    return RuledTable(rect, rows) if sum(is_own) > 1 else None


def _owners(grid: _Grid) -> Iterator[tuple[_Place, _Place]]:
    """Yields each place in the grid with the first place of its cell. Places with no rule between them share one."""

    def is_ruled(rules: list[_Rule], at: float, point: float) -> bool:
        return any(abs(rule.at - at) <= 2 * _NEAR and rule.start <= point <= rule.end for rule in rules)

    owners: dict[_Place, _Place] = {}
    for row, (bottom, top) in enumerate(pairwise(grid.ys)):
        for column, (left, right) in enumerate(pairwise(grid.xs)):
            owner = row, column
            if column and not is_ruled(grid.upright, left, (bottom + top) / 2):
                owner = owners[row, column - 1]
            elif row and not is_ruled(grid.across, bottom, (left + right) / 2):
                owner = owners[row - 1, column]
            owners[row, column] = owner
            yield (row, column), owner


def _holds_several(cell: Cell) -> bool:
    """Tells whether a cell has figures under or beside one another, and so is really several rows or columns."""
    return sum(FIGURE.fullmatch(part.text) is not None for line in cell for part in line.cells) > 1


def _has_unruled_rows(row: list[Cell]) -> bool:
    """Tells whether the first cell starts anew after a gap, level with a fresh start in another cell."""
    starts = [lower.y for upper, lower in pairwise(row[0]) if upper.y - lower.y > 1.9 * lower.size]
    beside = [line for cell in row[1:] if cell is not row[0] for line in cell[1:] if not line.text[0].islower()]
    return any(abs(line.y - y) < _NEAR for y in starts for line in beside)


def _needs_its_rules(table: RuledTable) -> bool:
    """Tells whether cells wrap or are merged. Other tables are read better by their alignment, headers above all."""
    if any(len(line.cells) > 1 for line in table.lines):
        return False  # The white space does not part all its columns.
    body = table.rows[1:]
    is_merged = any(upper is lower and upper for pair in pairwise(body) for upper, lower in zip(*pair, strict=True))
    filled = [cell for row in body for cell in row if cell]
    figures = sum(FIGURE.fullmatch(cell[0].text) is not None for cell in filled)
    return is_merged or (any(len(cell) > 1 for cell in filled) and figures <= len(filled) / 2)
