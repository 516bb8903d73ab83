"""A sheet's cells to tables: the titles above each, its header, and its rows."""

import re
from collections.abc import Iterator

from rag_core.reading.blocks import Block, table_row

Row = list[str]

_VALUE = re.compile(r"[\s$€£₩(+−-]*\d[\d\s.,:/'-]*[%)원€]?")
_UNIT = re.compile(r"[$€£₩¥%원]|USD|EUR|GBP|KRW|k?g|°C|[(\[][^\d]{1,12}[)\]]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")


def blocks_of_sheet(rows: list[Row], name: str = "") -> Iterator[Block]:
    """Each table has a heading of its own, which is how its rows are found again for counting."""
    tables = [table for band in _bands(rows) for table in _side_by_side(band)]
    for number, table in enumerate(tables, 1):
        titles, header, body = _parts(table)
        short = [title for title in titles if len(title) < 100][:2] if body else []
        heading = " – ".join(filter(None, [name, *short, f"Table {number}" if len(tables) > 1 else ""]))
        if heading:
            yield Block(heading[-200:], "heading", 1)
        yield from (Block(title) for title in titles if title not in short)
        yield from (table_row(row, header=row is header) for row in ([header, *body] if body else []))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _bands(rows: list[Row]) -> list[list[Row]]:
    """An empty row ends a table only if a header follows: people leave empty rows within one too."""
    bands: list[list[Row]] = [[]]
    for n, row in enumerate(rows):
        if not any(row):
            continue
        if n and not any(rows[n - 1]) and _starts_anew(bands[-1], [each for each in rows[n : n + 6] if any(each)]):
            bands.append([])
        bands[-1].append(row)
    return [band for band in bands if band]


def _starts_anew(band: list[Row], following: list[Row]) -> bool:
    so_far = [row for row in band[-20:] if len(_filled(row)) > 1]
    first = next((row for row in following if len(_filled(row)) > 1), None)
    if len(so_far) < 2 or first is None or first in band[:10] or not _is_header(first) or first is following[-1]:
        return False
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
    if not body:
        return [*titles, " | ".join(_filled(header))], header, []
    if (
        len(body) > 1 and _is_header(body[0]) and len(set(_filled(header))) < len(_filled(header))
    ):  # merged over two rows
        header, body = (
            [" ".join(dict.fromkeys(_filled([*pair]))) for pair in zip(header, body[0], strict=True)],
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


def _is_header(row: Row) -> bool:
    figures = [cell for cell in row if _VALUE.fullmatch(cell)]
    return not figures or (len(figures) > 1 and not _VALUE.fullmatch(row[0]) and all(map(_YEAR.fullmatch, figures)))
