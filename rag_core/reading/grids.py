"""Turns a sheet's cells into tables, each with the titles above it, its header and its rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from rag_core.reading.blocks import Block, table_row
from rag_core.reading.tables.cell import TypedCell, plain

Row = list[str]

_VALUE = re.compile(r"[\s$€£₩¥₹(+−-]*\d[\d\s.,:/'-]*[%)원€]?")
_UNIT = re.compile(r"[$€£₩¥%원]|USD|EUR|GBP|KRW|k?g|°C|[(\[][^\d]{1,12}[)\]]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")
_WIDEST_HEADER = 1500
"""This is in characters. Every passage repeats its table's header, so a wider table is cut into several."""


def blocks_of_sheet(rows: list[Row], name: str = "") -> Iterator[Block]:
    """Yields the sheet's tables, each under its own heading, by which its rows are found again for counting."""
    tables = [table for band in _bands(rows) for table in _side_by_side(band)]
    for number, table in enumerate(tables, 1):
        titles, header, body = _parts(table)
        short_titles = [title for title in titles if len(title) < 100][:2] if body else []
        heading = " – ".join(filter(None, [name, *short_titles, f"Table {number}" if len(tables) > 1 else ""]))
        parts = _narrowed(header)
        rows_to_write = [header, *body] if body else []
        for part, columns in enumerate(parts, 1):
            name_of_part = f"{heading} – Part {part}" if len(parts) > 1 else heading
            if name_of_part:
                yield Block(name_of_part[-200:].strip(" –"), "heading", 1)
            if part == 1:
                yield from (Block(title) for title in titles if title not in short_titles)
            for row in rows_to_write:
                yield _as_block(row if len(parts) == 1 else [row[x] for x in columns], is_header=row is header)


def _as_block(row: Row, *, is_header: bool) -> Block:
    block = table_row(row, header=is_header)
    if is_header or not any(isinstance(cell, TypedCell) for cell in row):
        return block
    return replace(block, cells=row, callout=row[0].callout if isinstance(row[0], TypedCell) else "")


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(plain(cell)))


def _narrowed(header: Row) -> list[list[int]]:
    """Splits a wide table's columns into parts. Each part keeps the first column, which names the rows."""
    parts, size = [[0]], 0
    for x, name in enumerate(header[1:], 1):
        if size > _WIDEST_HEADER:
            parts.append([0])
            size = 0
        parts[-1].append(x)
        size += len(name) + 3
    return parts


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _bands(rows: list[Row]) -> list[list[Row]]:
    """Splits a sheet into bands of rows, one for each table or each set of tables that stand side by side.

    An empty row ends a band only if a header follows, since people leave empty rows within a table too.
    """
    bands: list[list[Row]] = [[]]
    for n, row in enumerate(rows):
        if not any(row):
            continue
        if n and not any(rows[n - 1]) and _starts_anew(bands[-1], [row for row in rows[n : n + 6] if any(row)]):
            bands.append([])
        bands[-1].append(row)
    return [band for band in bands if band]


def _starts_anew(band: list[Row], following: list[Row]) -> bool:
    """Tells whether the rows that follow an empty row begin a new table."""
    so_far = [row for row in band[-20:] if len(_filled(row)) > 1]
    header = next((row for row in following if len(_filled(row)) > 1), None)
    if len(so_far) < 2 or header is None or not _is_header(header) or header is following[-1]:
        return False
    if header in band[:10]:  # a repeated header, as on a new page, starts a table only under a new title
        return header is not following[0] and following[0] not in band[:10]
    if all(len(_filled(row)) == 2 for row in so_far) and len(_filled(header)) > 2:
        return True
    used_columns = {x for row in so_far for x, cell in enumerate(row) if cell}
    figure_columns = {x for x in used_columns if all(_is_value(row[x]) for row in so_far[1:] if row[x])}
    return (
        any(header[x] for x in figure_columns)
        or any(cell and x not in used_columns for x, cell in enumerate(header))
        or header is not following[0]
    )


def _side_by_side(band: list[Row]) -> list[list[Row]]:
    """Splits a band at its empty columns, if that gives tables of different heights that each have a header."""
    used = [x for x in range(len(band[0])) if any(row[x] for row in band)]
    groups: list[list[int]] = []
    for x in used:
        if groups and groups[-1][-1] == x - 1:
            groups[-1].append(x)
        else:
            groups.append([x])
    if len(groups) > 1 and min(map(len, groups)) > 1:
        tables = [[cells for row in band if any(cells := [row[x] for x in group])] for group in groups]
        if len({len(table) for table in tables}) > 1 and all(_is_header(_parts(table)[1]) for table in tables):
            return tables
    return [band if len(used) == len(band[0]) else [[row[x] for x in used] for row in band]]


def _or_left(left: str, cell: str) -> str:
    return cell or left


def _parts(table: list[Row]) -> tuple[list[str], Row, list[Row]]:
    """Splits a table into the titles above it, its header and its body."""
    start = _first_full_row(table)
    titles = [_without_repeats(row) for row in table[:start]]
    header, body = table[start], table[start + 1 :]
    if start and _spans(table[start - 1], header):  # the last title is really the upper row of the header
        titles.pop()
        body = [header, *body]
        header = table[start - 1]
    if not body:
        return [*titles, " | ".join(_filled(header))], header, []
    is_merged = len(set(_filled(header))) < len(_filled(header))
    if len(body) > 1 and _is_header(body[0]) and (is_merged or _spans(header, body[0])):
        above = header if is_merged else list(accumulate(header, _or_left))
        header = [_without_repeats([upper, lower]) for upper, lower in zip(above, body[0], strict=True)]
        body = body[1:]
    elif len(body) > 1 and _is_row_of_units(body[0]):
        header = [
            f"{name} ({unit.strip('()[]')})" if unit.strip("-–") else name
            for name, unit in zip(header, body[0], strict=True)
        ]
        body = body[1:]
    elif not _is_header(header):
        body = [header, *body]
        header = [f"Column {n}" for n in range(1, len(header) + 1)]
    return titles, header, [row for row in body if row != header]


def _first_full_row(table: list[Row]) -> int:
    """Returns the index of the first row that is too full to be a title, or 0 if none is near the top."""
    widths = sorted(len(_filled(row)) for row in table[:50])
    usual_width = widths[len(widths) * 3 // 4]
    for index, row in enumerate(table[:12]):
        cells = _filled(row)
        if len(set(cells)) >= min(usual_width, 2) and len(cells) > usual_width / 2:
            return index
    return 0


def _without_repeats(cells: Row) -> str:
    return " ".join(dict.fromkeys(_filled(cells)))


def _is_row_of_units(row: Row) -> bool:
    return any(map(_UNIT.fullmatch, row)) and all(_UNIT.fullmatch(cell) or cell in "-–" for cell in row)


def _spans(upper: Row, lower: Row) -> bool:
    """Tells whether the names in `upper` each stand over several columns, as merged cells come out in a CSV file."""
    repeats = len(set(_filled(lower))) < len(_filled(lower))
    # The larger of two cells is empty only if both are, so the last test is that every column has a name.
    return repeats and _is_header(lower) and 1 < len(_filled(upper)) < len(upper) and all(map(max, upper, lower))


def _is_header(row: Row) -> bool:
    figures = [cell for cell in row if _is_value(cell)]
    return not figures or (len(figures) > 1 and not _is_value(row[0]) and all(map(_YEAR.fullmatch, figures)))
