"""A sheet's cells to tables: the titles above each, its header, and its rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from rag_core.reading.blocks import TOTAL, Block, table_row

Row = list[str]

_VALUE = re.compile(r"[\s$€£₩(+−-]*\d[\d\s.,:/'-]*[%)원€]?")
_UNIT = re.compile(r"[$€£₩¥%원]|USD|EUR|GBP|KRW|k?g|°C|[(\[][^\d]{1,12}[)\]]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")
_WIDEST_HEADER = 1500
"""Characters. Every passage repeats its table's header, so a wider table is cut into several."""


class Summed(str):
    """A cell in a row whose formulas add up the rows above."""


def blocks_of_sheet(rows: list[Row], name: str = "") -> Iterator[Block]:
    """Each table has a heading of its own, which is how its rows are found again for counting."""
    tables = [table for band in _bands(rows) for table in _side_by_side(band)]
    for number, table in enumerate(tables, 1):
        titles, header, body = _parts(table)
        short = [title for title in titles if len(title) < 100][:2] if body else []
        heading = " – ".join(filter(None, [name, *short, f"Table {number}" if len(tables) > 1 else ""]))
        for part, columns in enumerate(parts := _narrowed(header), 1):
            if name_of_part := heading + f" – Part {part}" * (len(parts) > 1):
                yield Block(name_of_part[-200:].strip(" –"), "heading", 1)
            yield from (Block(title) for title in titles if title not in short and part == 1)
            for row in [header, *body] if body else []:
                block = table_row(row if len(parts) == 1 else (row[x] for x in columns), header=row is header)
                yield replace(block, callout=TOTAL) if isinstance(row[0], Summed) else block


def _narrowed(header: Row) -> list[list[int]]:
    """Each part keeps the first column, which names the rows."""
    parts, size = [[0]], 0
    for x, name in enumerate(header[1:], 1):
        if size > _WIDEST_HEADER:
            parts, size = [*parts, [0]], 0
        parts[-1].append(x)
        size += len(name) + 3
    return parts


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _bands(rows: list[Row]) -> list[list[Row]]:
    """An empty row ends a table only if a header follows: people leave empty rows within one too."""
    bands: list[list[Row]] = [[]]
    for n, row in enumerate(rows):
        if not any(row):
            continue
        if n and not any(rows[n - 1]) and _starts_anew(bands[-1], [row for row in rows[n : n + 6] if any(row)]):
            bands.append([])
        bands[-1].append(row)
    return [band for band in bands if band]


def _starts_anew(band: list[Row], following: list[Row]) -> bool:
    so_far = [row for row in band[-20:] if len(_filled(row)) > 1]
    first = next((row for row in following if len(_filled(row)) > 1), None)
    if len(so_far) < 2 or first is None or not _is_header(first) or first is following[-1]:
        return False
    if first in band[:10]:  # the header again, as on a new page, unless it has a title of its own
        return first is not following[0] and following[0] not in band[:10]
    if all(len(_filled(row)) == 2 for row in so_far) and len(_filled(first)) > 2:
        return True
    used = {x for row in so_far for x, cell in enumerate(row) if cell}
    figures = {x for x in used if all(_VALUE.fullmatch(row[x]) for row in so_far[1:] if row[x])}
    return (
        any(first[x] for x in figures)
        or any(cell and x not in used for x, cell in enumerate(first))
        or first is not following[0]
    )


def _side_by_side(band: list[Row]) -> list[list[Row]]:
    """Empty columns part two tables, if these are of different heights."""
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


def _parts(table: list[Row]) -> tuple[list[str], Row, list[Row]]:
    widths = sorted(len(_filled(row)) for row in table[:50])
    usual = widths[len(widths) * 3 // 4]
    start = next(
        (
            n
            for n, row in enumerate(table[:12])
            if len(set(_filled(row))) >= min(usual, 2) and len(_filled(row)) > usual / 2
        ),
        0,
    )
    titles, header, body = (
        [" ".join(dict.fromkeys(_filled(row))) for row in table[:start]],
        table[start],
        table[start + 1 :],
    )
    if start and _spans(table[start - 1], header):
        titles, header, body = titles[:-1], table[start - 1], [header, *body]
    if not body:
        return [*titles, " | ".join(_filled(header))], header, []
    is_merged = len(set(_filled(header))) < len(_filled(header))
    if len(body) > 1 and _is_header(body[0]) and (is_merged or _spans(header, body[0])):
        above = header if is_merged else list(accumulate(header, _or_left))
        header, body = (
            [" ".join(dict.fromkeys(_filled([*pair]))) for pair in zip(above, body[0], strict=True)],
            body[1:],
        )
    elif (
        len(body) > 1
        and any(map(_UNIT.fullmatch, body[0]))
        and all(_UNIT.fullmatch(cell) or cell in "-–" for cell in body[0])
    ):
        header, body = (
            [
                f"{name} ({unit.strip('()[]')})" if unit.strip("-–") else name
                for name, unit in zip(header, body[0], strict=True)
            ],
            body[1:],
        )
    elif not _is_header(header):
        header, body = [f"Column {n}" for n in range(1, len(header) + 1)], [header, *body]
    return titles, header, [row for row in body if row != header]


def _or_left(left: str, cell: str) -> str:
    return cell or left


def _spans(upper: Row, lower: Row) -> bool:
    """Names that each stand over several columns, as merged cells come out in a CSV file."""
    repeats = len(set(_filled(lower))) < len(_filled(lower))
    return repeats and _is_header(lower) and 1 < len(_filled(upper)) < len(upper) and all(map(max, upper, lower))


def _is_header(row: Row) -> bool:
    figures = [cell for cell in row if _VALUE.fullmatch(cell)]
    return not figures or (len(figures) > 1 and not _VALUE.fullmatch(row[0]) and all(map(_YEAR.fullmatch, figures)))
