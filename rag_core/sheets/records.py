"""Which of a table's rows are records, as against its totals and remarks; and labels that were written only once."""

import re
from decimal import Decimal

from rag_core.sheets.cells import as_number, looks_like_number

Row = list[str]

_WORD = r"(?:grand |sub-? ?)?totals?|[합총소누] ?계|총합"
_ONLY_A_LABEL = re.compile(rf"(?:{_WORD}|sum|average|계|평균|전체):?", re.I)
_HAS_A_LABEL = re.compile(rf"(?:{_WORD})\b.{{0,40}}|.{{1,40}}(?:\b|(?<=[가-힣]))(?:{_WORD}):?", re.I)
_LOOKED_AT = 500


def records_of(rows: list[Row], by_formula: set[int]) -> list[int]:
    """A total is known by its formula, its label or its arithmetic. A row with one cell among many is a remark."""
    width, sample = len(rows[0]) if rows else 0, rows[:_LOOKED_AT]
    figures = [
        x for x in range(width) if 2 * sum(looks_like_number(r[x]) for r in sample) > sum(bool(r[x]) for r in sample)
    ]
    labels = [x for x in range(width) if x not in figures and 2 * sum(bool(r[x]) for r in sample) > len(sample)]
    kept: list[int] = []
    run_start = 0
    for n, row in enumerate(rows):
        is_sparse = not all(row[x] for x in labels)
        is_bare = 2 * sum(not row[x] for x in labels) > len(labels) or n == len(rows) - 1
        least = 2 if is_sparse else 3
        if (
            n in by_formula
            or (width > 2 and row.count("") == width - 1)
            or _is_labelled(row, labels, is_sparse or len(labels) == 1)
            or (is_bare and any(_adds_up(row, rows, kept, start, figures, least) for start in {run_start, 0}))
        ):
            run_start = len(kept)
        else:
            kept.append(n)
    return kept


def _is_labelled(row: Row, labels: list[int], is_sparse: bool) -> bool:
    """A full row may be a firm called Total Energies, or a rating of Average."""
    if not is_sparse:
        return bool(labels) and re.fullmatch(_WORD, row[labels[0]], re.I) is not None
    words = [cell for cell in row if cell and not looks_like_number(cell)]
    is_alone = len(set(words)) == 1 and _ONLY_A_LABEL.fullmatch(words[0])
    return bool(is_alone) or (len(set(words)) <= 2 and any(map(_HAS_A_LABEL.fullmatch, words)))


def _adds_up(row: Row, rows: list[Row], kept: list[int], start: int, figures: list[int], least: int) -> bool:
    """Among many bare rows, only a sum of the last few is looked for, so that the work stays linear."""
    if len(kept) - start < least or (len(kept) - start > _LOOKED_AT and row is not rows[-1]):
        return False
    stated = {x: number for x in figures if (number := as_number(row[x]))}
    right = sum(
        number == sum((as_number(rows[n][x]) or 0 for n in kept[start:]), Decimal()) for x, number in stated.items()
    )
    return bool(right) and 2 * right >= len(stated)


def filled_down(cells: list[str]) -> list[str] | None:
    """Each label stands once, at the top of its rows. Cells that are merely missing come among labels that repeat."""
    labels = [cell for cell in cells if cell]
    if not (cells and cells[0] and 1 < len(labels) <= 0.7 * len(cells)) or any(map(looks_like_number, labels[:20])):
        return None
    if len(set(labels)) < len(labels):
        return None
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled
