"""Makes a table's typed cells from the passages that quote its rows."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import pyarrow as pa
import pyarrow.parquet as pq

from rag_core.reading.blocks import Block
from rag_core.reading.tables.typing_rows import WrittenRow, typed_table
from rag_core.storage.records import Chunk, Sheet


def stored_tables(sheets: list[Sheet], chunks: list[Chunk], blocks: list[Block]) -> dict[int, bytes]:
    """The blocks are those that the chunks were made of. They have a workbook's own numbers."""
    cells = (block.cells for block in blocks if block.kind == "row")
    tables = {}
    for sheet in sheets:
        file = pa.BufferOutputStream()
        table = from_passages(chunks[sheet.start : sheet.stop], sheet.start, cells)
        pq.write_table(table, file, compression="zstd", write_page_checksum=True, write_statistics=False)
        tables[sheet.start] = file.getvalue().to_pybytes()
    return tables


def from_passages(passages: Sequence[Chunk], start: int, cells: Iterator[Sequence[str]] | None = None) -> pa.Table:
    """`start` is the position of the first passage. `cells` yields each row's own cells, if they are known."""
    cells = cells or repeat(())
    header = next(passages[0].text[part.start : part.end] for part in passages[0].parts if part.kind == "header_row")
    rows: list[WrittenRow] = []
    for position, passage in enumerate(passages, start):
        for part in passage.parts:
            text = passage.text[part.start : part.end]
            if part.kind == "row" and part.is_overflow:
                rows[-1] = rows[-1]._replace(text=f"{rows[-1].text} {text}")
            elif part.kind == "row":
                rows.append(WrittenRow(text, part.callout, position, part.start, part.end, next(cells)))
    return typed_table(header, rows)
