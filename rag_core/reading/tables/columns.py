"""Turns a column's cells into four arrays: as shown, as labels, as values, and their units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import localcontext
from typing import Any

import pyarrow as pa

from rag_core.reading.tables import notation
from rag_core.reading.tables.cell import NOT_CALCULATED, TypedCell, own_number, plain
from rag_core.reading.tables.kinds import kind_of, sample_of
from rag_core.reading.tables.notation import AmbiguousError
from rag_core.reading.tables.profiles import LONGEST_VALUE, MOST_VALUES, ColumnProfile
from rag_core.schemas.tables import ColumnKind

DIGITS = 38
_USUAL_PLACES, _MOST_PLACES = 12, 30
_SIGNIFICANT = 15


def typed_column(
    name: str,
    cells: list[str],
    sheet_cells: Sequence[str] = (),
    *,
    is_first: bool = False,
    kind: ColumnKind | None = None,
) -> tuple[ColumnProfile, dict[str, pa.Array]]:
    """`sheet_cells` are some cells of the whole table, which may show whether it has decimal commas."""
    plain_cells = [plain(cell) for cell in cells]
    kind = kind or kind_of(name, plain_cells, is_first=is_first)
    # Two cells that look alike may hold different numbers, so those are labelled by their own digits if they must be.
    is_rounded = len(set(plain_cells)) > len(set(cells)) or "" in {
        cell for cell in cells if own_number(cell) is not None
    }
    labels = _labels(plain_cells if is_rounded else cells)
    counts = Counter(filter(None, labels))
    facts: dict[str, Any] = {}
    arrays = {"text": pa.array(cells, pa.string()), "label": pa.array(labels, pa.string())}
    try:
        if kind == "date":
            facts, arrays["value"] = _dates(name, plain_cells)
        elif kind in ("number", "identifier"):
            facts, arrays["value"], arrays["unit"] = _numbers(cells, sheet_cells)
    except AmbiguousError as error:
        facts = {"unclear": (error.value, error.kind)}
    if "value" in arrays:
        unread = arrays["label"].filter(arrays["value"].is_null()).drop_null().to_pylist()
        facts["unread"] = len(unread)
        facts["lost"] = next((cell[:LONGEST_VALUE] for cell in unread if re.search(r"\d|^#", cell)), "")
    if len(counts) <= MOST_VALUES and kind != "number":
        facts["values"] = {label: count for label, count in counts.most_common() if len(label) <= LONGEST_VALUE}
    profile = ColumnProfile(
        name=name,
        kind=kind,
        size=len(cells),
        blanks=len(cells) - counts.total(),
        different=len(counts),
        example=next(iter(counts), "")[:LONGEST_VALUE],
        **facts,
    )
    return profile, arrays


def _labels(cells: list[str]) -> list[str | None]:
    """Gives cells that differ only in case or spacing their commonest spelling. A blank cell has no label."""
    spellings: dict[str, str] = {}
    labels: dict[str, str | None] = {}
    for cell, _ in Counter(cells).most_common():
        form = notation.same_form(cell)
        is_blank = form in notation.BLANKS and own_number(cell) is None
        labels[cell] = None if is_blank else spellings.setdefault(form, cell)
    return [labels[cell] for cell in cells]


def _dates(name: str, cells: list[str]) -> tuple[dict[str, Any], pa.Array]:
    different = list(dict.fromkeys(cells))
    read = notation.date_reader(different, is_korean=bool(re.search("[가-힣]", name)))
    dates = {cell: read(cell) for cell in different}
    sample = [cell for cell in sample_of(different) if dates[cell]]
    facts = {
        "dates": _ends(dates.values()),
        "date_parts": {part for cell in sample for part in notation.parts_given(cell)},
        "has_times": any(":" in cell for cell in sample),
    }
    return facts, pa.array([dates[cell] for cell in cells], pa.date32())


def _numbers(cells: list[str], sheet_cells: Sequence[str]) -> tuple[dict[str, Any], pa.Array, pa.Array]:
    """Only a cell that has no number of its own is read from its text."""
    written = sorted({cell for cell in cells if own_number(cell) is None})
    if NOT_CALCULATED in written:
        raise AmbiguousError(NOT_CALCULATED, "formula")
    read = notation.number_reader(written, (cell for cell in sheet_cells if own_number(cell) is None))
    parsed = {cell: (read(cell), notation.unit_of(cell)) for cell in written}
    pairs = [
        (cell.number, cell.unit) if isinstance(cell, TypedCell) and cell.number is not None else parsed[cell]
        for cell in cells
    ]
    ends = _ends(number for number, _ in pairs)
    largest = max(map(abs, ends)).adjusted() if ends else 0
    needed = max((-int(number.as_tuple().exponent) for number, _ in pairs if number), default=0)
    places = max(0, min(needed, max(_USUAL_PLACES, _SIGNIFICANT - largest - 3), _MOST_PLACES))
    with localcontext(prec=2 * DIGITS):
        numbers = [number if number is None else round(number, places) for number, _ in pairs]
    units = sorted({unit for number, unit in pairs if number is not None} - {""})
    facts = {"numbers": ends, "places": places, "units": units}
    return facts, pa.array(numbers, pa.decimal128(DIGITS, places)), pa.array([unit for _, unit in pairs], pa.string())


def _ends(values: Iterable[Any]) -> tuple[Any, Any] | None:
    known = [value for value in values if value is not None]
    return (min(known), max(known)) if known else None
