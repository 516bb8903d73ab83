"""Tells a table's records from its totals and remarks, and fills in labels that were written only once."""

import re
from decimal import Decimal

from rag_core.reading.tables.notation import as_number, looks_like_number

Row = list[str]

_WORD = r"(?:grand |sub-? ?)?totals?|[합총소누] ?계|총합"
_ONLY_A_LABEL = re.compile(rf"(?:{_WORD}|sum|average|계|평균|전체):?", re.I)
_HAS_A_LABEL = re.compile(rf"(?:{_WORD})\b.{{0,40}}|.{{1,40}}(?:\b|(?<=[가-힣]))(?:{_WORD}):?", re.I)
_LOOKED_AT = 500


def records_of(rows: list[Row], by_formula: set[int]) -> list[int]:
    """Returns the indexes of the rows that are records, and not totals or remarks.

    A total is known by its formula, its label or its arithmetic. A row with one filled cell among many is a remark.
    """
    width = len(rows[0]) if rows else 0
    sample = rows[:_LOOKED_AT]
    number_columns: list[int] = []
    label_columns: list[int] = []
    for column in range(width):
        filled = sum(bool(row[column]) for row in sample)
        if 2 * sum(looks_like_number(row[column]) for row in sample) > filled:
            number_columns.append(column)
        elif 2 * filled > len(sample):
            label_columns.append(column)

    records: list[int] = []
    run_start = 0  # A subtotal adds up the records from here on, and a grand total adds up those from 0.
    for index, row in enumerate(rows):
        missing_labels = sum(not row[column] for column in label_columns)
        is_sparse = missing_labels > 0
        may_be_sum = 2 * missing_labels > len(label_columns) or index == len(rows) - 1
        min_rows = 2 if is_sparse else 3
        if (
            index in by_formula
            or (width > 2 and row.count("") == width - 1)
            or _has_total_label(row, label_columns, is_sparse or len(label_columns) == 1)
            or (
                may_be_sum
                and any(_adds_up(row, rows, records, start, number_columns, min_rows) for start in {run_start, 0})
            )
        ):
            run_start = len(records)
        else:
            records.append(index)
    return records


def _has_total_label(row: Row, label_columns: list[int], is_sparse: bool) -> bool:
    """Says whether a row is labelled as a total.

    The test is stricter for a full row, which may be a firm called Total Energies or a rating of Average.
    """
    if not is_sparse:
        return bool(label_columns) and re.fullmatch(_WORD, row[label_columns[0]], re.I) is not None
    words = [cell for cell in row if cell and not looks_like_number(cell)]
    is_alone = len(set(words)) == 1 and _ONLY_A_LABEL.fullmatch(words[0])
    return bool(is_alone) or (len(set(words)) <= 2 and any(map(_HAS_A_LABEL.fullmatch, words)))


def _adds_up(
    row: Row, rows: list[Row], records: list[int], start: int, number_columns: list[int], min_rows: int
) -> bool:
    """Says whether at least half of the row's non-zero numbers are the sums of the records from `start` on.

    Only the table's last row is checked against a long run of records, so that the work stays linear.
    """
    run_length = len(records) - start
    if run_length < min_rows or (run_length > _LOOKED_AT and row is not rows[-1]):
        return False
    stated = {column: number for column in number_columns if (number := as_number(row[column]))}
    matching = 0
    for column, number in stated.items():
        total = sum((as_number(rows[index][column]) or 0 for index in records[start:]), Decimal())
        if number == total:
            matching += 1
    return matching > 0 and 2 * matching >= len(stated)


def filled_down(cells: list[str]) -> list[str] | None:
    """Copies each label into the blank cells below it, if every label stands only once, at the top of its rows.

    Returns None for any other column. Where labels repeat, a blank cell is merely missing.
    """
    labels = [cell for cell in cells if cell]
    if not (cells and cells[0] and 1 < len(labels) <= 0.7 * len(cells)) or any(map(looks_like_number, labels[:20])):
        return None
    if len(set(labels)) < len(labels):
        return None
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled
