"""Builds a table's indexes and merges its small files, once going without would begin to slow a search."""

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
    memory_limit=512,  # This is the memory for building the index, in MiB.
)
EXACT_UP_TO = 20_000
"""Up to this many vectors, comparing them one by one is about as fast as an index."""
ROWS_A_FILE = 20_000
"""A file of this many rows is left alone. With LanceDB's million, each tidying would copy most of the library."""
_ROWS_A_PARTITION = 2_000
_MOST_SMALL_FILES = 8
_MOST_SMALL_FILES_IF_LARGE = 24
_MOST_UNINDEXED = {"terms": 100, "vector": 4_000}
_KEPT_FOR_READERS = timedelta(seconds=30)
_MOST_SEGMENTS = 16
"""Each update of a vector index adds a segment. A search reads them all, and files are never merged across them."""


def tidy(table: Any, *, more_to_come: bool = False) -> None:
    """Compacts the table if it has fallen behind, and builds the indexes that it lacks.

    Updating an index rewrites much of it, so in the middle of a large `add` it may fall a twentieth of the rows behind.
    """
    rows = table.count_rows()
    column = "terms" if "terms" in table.schema.names else "vector"
    indexes = {index.columns[0]: index for index in table.list_indices()}
    slack = rows // 20 if more_to_come else 0
    if _is_behind(table, rows, indexes.get(column), slack):
        compact(table, cleanup_older_than=_KEPT_FOR_READERS)
    for name, kind in _wanted_indexes(column, rows).items():
        if name not in indexes:
            table.create_index(name, config=kind)
    if column == "vector" and rows > EXACT_UP_TO:
        _partition(table, rows, indexes.get("vector"), more_to_come=more_to_come)


def compact(table: Any, *, deleted_share: float = 0.1, **options: Any) -> None:
    sizes = {"target_rows_per_fragment": ROWS_A_FILE, "materialize_deletions_threshold": deleted_share}
    table.optimize(compaction_options=sizes, **options)


def _is_behind(table: Any, rows: int, index: Any, slack: int) -> bool:
    small_files = table.stats()["fragment_stats"]["num_fragments"] - rows // ROWS_A_FILE
    if index is not None:
        stats = table.index_stats(index.name)
        if stats.num_unindexed_rows > max(slack, _MOST_UNINDEXED[index.columns[0]]):
            return True
        if rows > EXACT_UP_TO:  # Only new files count, since the last tidying could do no more for the others.
            small_files = min(small_files - stats.num_indices, stats.num_unindexed_rows)
    most_small_files = _MOST_SMALL_FILES_IF_LARGE if rows > EXACT_UP_TO else _MOST_SMALL_FILES
    return bool(small_files > most_small_files + slack // 1000)


def _wanted_indexes(column: str, rows: int) -> dict[str, Any]:
    wanted: dict[str, Any] = {}
    if column == "terms":
        wanted["terms"] = AS_GIVEN  # A writer may have died between making the table and indexing it.
    if rows > EXACT_UP_TO:
        filter_columns = ["revision"] if column == "terms" else ["passage", "revision", "digest"]
        wanted |= {name: BTree() for name in filter_columns}
    return wanted


def _partition(table: Any, rows: int, index: Any, *, more_to_come: bool) -> None:
    """Builds the vector index, and rebuilds it once the vectors have doubled or it has too many segments.

    Partitions fit the vectors that were there when they were drawn. The index's name records how many those were.
    """
    kind = IvfSq(distance_type="l2", target_partition_size=_ROWS_A_PARTITION)
    if index is None or rows >= 2 * int(index.name.removeprefix("nearest_")):
        if index is not None:
            table.drop_index(index.name)
        table.create_index("vector", config=kind, name=f"nearest_{rows}")
    elif not more_to_come and table.index_stats(index.name).num_indices > _MOST_SEGMENTS:
        table.create_index("vector", config=kind, name=index.name, replace=True)
        compact(table, cleanup_older_than=_KEPT_FOR_READERS)
