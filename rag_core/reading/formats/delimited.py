"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

from rag_core.errors import UnreadableFileError
from rag_core.messages import listed, say
from rag_core.reading import limits
from rag_core.reading.blocks import Reading
from rag_core.reading.decoding import decode
from rag_core.reading.grids import blocks_of_sheet
from rag_core.schemas import Notice

_SEPARATORS = "\t;,|"


def read(data: bytes) -> Reading:
    text = re.sub(r"\r\n?", "\n", decode(data)).rstrip("\x1a")
    text = re.sub(r"(?s)\A\s*```\w*\n(.*)\n```\s*\Z", r"\1", text)  # as pasted from a chat
    csv.field_size_limit(2**30)
    if stated := re.match(r'"?sep=(.)"?\n', text, re.I):
        separator = stated[1]
        text = text[stated.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:200_000], candidate))
    rows = [[cell.strip() for cell in row] for row in _rows(text, separator)]
    width = max(map(len, rows), default=0)
    limits.check(width * sum(map(any, rows)), limits.MOST_CELLS, "cells")
    notices = _ragged(rows, separator)
    empty = [""] * width
    padded = [row + empty[len(row) :] if any(row) else empty for row in rows]
    return Reading(list(blocks_of_sheet(padded)), notices=notices, is_data=True)


def _rows(text: str, separator: str) -> list[list[str]]:
    if separator == "\t" and '"' in text:
        # Most programs write a TSV file with no quoting. Excel quotes a cell that has a tab or a line break.
        lines = [line.split("\t") for line in text.split("\n")]
        if _share_alike(lines) >= _share_alike(list(csv.reader(StringIO(text), delimiter="\t"))):
            return [[_unquoted(cell) for cell in line] for line in lines]
    reader = csv.reader(StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=True)
    *rows, last = reader
    if last != ["\0"]:  # an open quote has swallowed the end of the file
        line = reader.line_num - last[-1].count("\n")
        raise UnreadableFileError(say("files.quote_unclosed", line=line))
    return rows


def _share_alike(rows: list[list[str]]) -> float:
    widths = Counter(len(row) for row in rows if any(row))
    return max((count for width, count in widths.items() if width > 1), default=0) / max(1, widths.total())


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell


def _regularity(text: str, separator: str) -> tuple[float, int]:
    """Scores a separator by the share of rows that it splits into the same number of cells, with a tie-breaker.

    Decimal commas do not split the header, so they score less than the true separator.
    """
    rows = islice(csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True), 200)
    widths = Counter(len(row) for row in rows if row)
    count, width = max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
    return count / max(1, widths.total()), width if separator == "|" else 99


def _ragged(rows: list[list[str]], separator: str) -> list[Notice]:
    """Warns of rows with more cells than is usual, unless over a third of the rows have more."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    usual_width = widths.most_common(1)[0][0] if widths else 1
    long_rows = [str(n) for n, row in enumerate(rows, 1) if any(row[usual_width:])]
    if not long_rows or len(long_rows) > len(rows) / 3:
        return []
    message = say("files.rows_uneven", separator=separator, rows=listed(long_rows, "en", 10))
    return [Notice(code="rows_uneven", message=message)]
