"""Measures the time and peak memory of building and updating the indexes, as a library grows.

    python -m benchmarks.index_growth [PASSAGES...]

Each step runs in a process of its own. The rows are random: each has 60 terms out of 60,000, common and rare, or a
vector near one of 3,000 centres.
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa

from benchmarks.hosting import megabytes
from rag_core.storage.index_tidying import ROWS_A_FILE, tidy

_TERMS = 60_000
_DIMENSIONS = 384
_ROWS_ADDED = 5_000


def _rows(column: str, start: int, count: int) -> pa.Table:
    rng = np.random.default_rng(start)
    ids = np.arange(start, start + count)
    if column == "terms":
        odds = 1 / (np.arange(_TERMS) + 20)
        vocabulary = np.array([f"w{n}" for n in range(_TERMS)], object)
        drawn = vocabulary[rng.choice(_TERMS, (count, 60), p=odds / odds.sum())]
        return pa.table({"passage": ids, "revision": ids // 100, "terms": list(map(" ".join, drawn))})
    centres = np.random.default_rng(0).standard_normal((3000, _DIMENSIONS), np.float32)
    vectors = centres[rng.integers(3000, size=count)] + rng.standard_normal((count, _DIMENSIONS), np.float32) / 2
    vector_column = pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), _DIMENSIONS)
    return pa.table({"passage": ids, "revision": ids // 100, "digest": ids, "vector": vector_column})


def _fill(folder: Path, column: str, size: int) -> None:
    table: Any = lancedb.connect(folder).create_table(column, _rows(column, 0, ROWS_A_FILE))
    for start in range(ROWS_A_FILE, size, ROWS_A_FILE):
        table.add(_rows(column, start, ROWS_A_FILE))


def _tidy(folder: Path, column: str) -> str:
    table: Any = lancedb.connect(folder).open_table(column)
    table.add(_rows(column, table.count_rows(), _ROWS_ADDED))
    start = time.perf_counter()
    tidy(table)
    return f"{time.perf_counter() - start:.0f} s and {megabytes(os.getpid(), 'VmHWM'):,} MB"


def main(sizes: list[int]) -> None:
    for size in sizes:
        for column in ("terms", "vector"):
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                pool.submit(_fill, Path(folder), column, size).result()
                built = pool.submit(_tidy, Path(folder), column).result()
                updated = pool.submit(_tidy, Path(folder), column).result()
            print(f"{size:,} passages, {column}: built in {built}; updated in {updated}", flush=True)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [500_000, 2_000_000])
