"""Builds a table's indexes and merges its small files, each when the lack of it would begin to slow a search."""

from datetime import timedelta
from typing import Any

from lancedb.index import FTS, BTree, IvfSq

# Terms arrive ready-made from `text.terms`; LanceDB's own tokenizers miss Korean words that carry a particle.
AS_GIVEN = FTS(
    base_tokenizer="whitespace",
    lower_case=False,
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    max_token_length=None,
    memory_limit=512,  # MiB, for building it
)
EXACT_UP_TO = 20_000
"""Vectors. So few are compared one by one about as fast as an index finds the nearest."""
ROWS_A_FILE = 20_000
"""A file of this size is left alone. LanceDB's own million would have each tidying copy most of the library."""
_ROWS_A_PARTITION = 2_000
_MOST_SMALL_FILES, _MOST_SMALL_FILES_IF_LARGE = 8, 24
_MOST_UNINDEXED = {"terms": 100, "vector": 4_000}
_KEPT_FOR_READERS = timedelta(seconds=30)
_MOST_SEGMENTS = 16
"""Each update of a vector index adds one. A search reads them all, and files of different ones are never merged."""


def tidy(table: Any, *, more_to_come: bool = False) -> None:
    """Updating an index rewrites much of it, so in the middle of a large `add` it may fall a twentieth behind."""
    rows, column = table.count_rows(), "terms" if "terms" in table.schema.names else "vector"
    indexes = {index.columns[0]: index for index in table.list_indices()}
    if _is_behind(table, rows, indexes.get(column), rows // 20 if more_to_come else 0):
        compact(table, cleanup_older_than=_KEPT_FOR_READERS)
    for name, kind in _wanted(column, rows).items():
        if name not in indexes:
            table.create_index(name, config=kind)
    if column == "vector" and rows > EXACT_UP_TO:
        _partition(table, rows, indexes.get("vector"), more_to_come=more_to_come)


def compact(table: Any, *, deleted_share: float = 0.1, **options: Any) -> None:
    sizes = {"target_rows_per_fragment": ROWS_A_FILE, "materialize_deletions_threshold": deleted_share}
    table.optimize(compaction_options=sizes, **options)


def _is_behind(table: Any, rows: int, index: Any, slack: int) -> bool:
    small = table.stats()["fragment_stats"]["num_fragments"] - rows // ROWS_A_FILE
    if index is not None:
        stats = table.index_stats(index.name)
        if stats.num_unindexed_rows > max(slack, _MOST_UNINDEXED[index.columns[0]]):
            return True
        if rows > EXACT_UP_TO:  # only new files count, since the last tidying could do no more for the others
            small = min(small - stats.num_indices, stats.num_unindexed_rows)
    return bool(small > (_MOST_SMALL_FILES_IF_LARGE if rows > EXACT_UP_TO else _MOST_SMALL_FILES) + slack // 1000)


def _wanted(column: str, rows: int) -> dict[str, Any]:
    if column == "terms":  # a writer may have died between making the table and indexing it
        return {"terms": AS_GIVEN} | ({"revision": BTree()} if rows > EXACT_UP_TO else {})
    return {name: BTree() for name in ("passage", "revision", "digest") if rows > EXACT_UP_TO}


def _partition(table: Any, rows: int, index: Any, *, more_to_come: bool) -> None:
    """Partitions are drawn for the vectors of the day, so again once those have doubled. The name has their number."""
    kind = IvfSq(distance_type="l2", target_partition_size=_ROWS_A_PARTITION)
    if index is None or rows >= 2 * int(index.name.removeprefix("nearest_")):
        if index is not None:
            table.drop_index(index.name)
        table.create_index("vector", config=kind, name=f"nearest_{rows}")
    elif not more_to_come and table.index_stats(index.name).num_indices > _MOST_SEGMENTS:
        table.create_index("vector", config=kind, name=index.name, replace=True)
        compact(table, cleanup_older_than=_KEPT_FOR_READERS)
