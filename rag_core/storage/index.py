"""The LanceDB index: a keyword table, and a vectors table for each embedder.

Rows carry only numeric ids, and filters are built from those as expressions, so no user's text is ever SQL.
"""

import hashlib
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeVar

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.expr import col
from lancedb.query import BooleanQuery, MatchQuery, Occur

from rag_core.models.vectors import Vectors
from rag_core.storage import index_tidying
from rag_core.storage.files import Files
from rag_core.storage.records import StoredPassage

T = TypeVar("T")
KeywordRow = tuple[int, int, list[str]]
"""A row of the keyword table: a passage's id, its revision's id, and its terms."""

_KEYWORDS = "keywords"
_KEYWORD_SCHEMA = pa.schema([("passage", pa.int64()), ("revision", pa.int64()), ("terms", pa.string())])
_PARTITIONS_READ = 256
"""A question is far from every passage, so its nearest ones are spread widely: 20 of 500 partitions held 80%."""
_FEW_REVISIONS = 32
# These sizes hold the indexes of a million passages. LanceDB's default of 7 GB would fill with those of past versions.
_INDEX_CACHE_BYTES = 600 * 2**20
_METADATA_CACHE_BYTES = 64 * 2**20


class Index:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._connect()

    def has_keywords(self) -> bool:
        return _KEYWORDS in self._names()

    def has_vectors(self, embedder: str) -> bool:
        return _vectors_name(embedder) in self._names()

    def create_keywords(self, batches: Iterable[Sequence[KeywordRow]]) -> None:
        self._connect()
        rows = pa.RecordBatchReader.from_batches(_KEYWORD_SCHEMA, map(_keyword_batch, batches))
        self._tables[_KEYWORDS] = self._database.create_table(_KEYWORDS, rows, schema=_KEYWORD_SCHEMA)
        self.tidy()

    def add_keywords(self, rows: Sequence[KeywordRow]) -> None:
        self._table(_KEYWORDS).add(_keyword_batch(rows))

    def add_vectors(self, embedder: str, passages: Sequence[StoredPassage], vectors: Vectors) -> None:
        """Stores the passages' vectors. It is safe to repeat after a crash, as a passage that has a row keeps it."""
        rows = pa.table(
            {
                "passage": pa.array([passage.id for passage in passages], pa.int64()),
                "revision": pa.array([passage.revision for passage in passages], pa.int64()),
                "digest": pa.array([passage.digest for passage in passages], pa.int64()),
                "vector": pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel(), pa.float32()), vectors.shape[1]),
            }
        )
        name = _vectors_name(embedder)
        if self.has_vectors(embedder):
            self._table(name).merge_insert("passage").when_not_matched_insert_all().execute(rows)
        else:
            self._tables[name] = self._database.create_table(name, rows)

    def search_keywords(
        self, terms: Mapping[str, float], revisions: Sequence[int], limit: int, *, edits: int = 0
    ) -> dict[int, float]:
        """Returns passage ids and BM25 scores for weighted terms, best first. `edits` allows near spellings too."""
        groups = {weight: " ".join(term for term in terms if terms[term] == weight) for weight in set(terms.values())}
        matches = [
            MatchQuery(group, "terms", boost=weight, fuzziness=edits, prefix_length=min(edits, 1))
            for weight, group in groups.items()
        ]
        match = matches[0] if len(matches) == 1 else BooleanQuery([(Occur.SHOULD, match) for match in matches])
        return self._read(
            _KEYWORDS,
            lambda table: _top(lambda: table.search(match), "_score", revisions, limit, lambda search: search),
        )

    def search_vectors(self, embedder: str, query: Vectors, revisions: Sequence[int], limit: int) -> dict[int, float]:
        """Returns the ids of the nearest passages with their cosine similarities, best first."""

        def nearest(table: Any) -> dict[int, float]:
            def exact_if_few(search: Any) -> Any:
                """Skips the index for a small scope, since the partitions nearest the query may hold none of it."""
                is_large = table.count_rows() > index_tidying.EXACT_UP_TO
                is_few = is_large and table.count_rows(_among(revisions).to_sql()) <= index_tidying.EXACT_UP_TO
                return search.bypass_vector_index() if is_few else search

            def search() -> Any:
                return table.search(query).distance_type("l2").nprobes(_PARTITIONS_READ).refine_factor(1)

            return _top(search, "_distance", revisions, limit, exact_if_few)

        squared_distances = self._read(_vectors_name(embedder), nearest)
        # For unit vectors, the cosine follows from the squared distance.
        return {passage: 1 - squared / 2 for passage, squared in squared_distances.items()}

    def vectors_by(self, embedder: str, column: str, values: Sequence[int]) -> dict[int, Vectors]:
        """Returns stored vectors by their value in `column`, which is "passage" (the id) or "digest"."""
        rows = self._read(
            _vectors_name(embedder),
            lambda table: table.search().where(col(column).isin(list(values))).limit(None).to_arrow(),
        )
        vectors = rows["vector"].combine_chunks()
        matrix = np.asarray(vectors.flatten()).reshape(len(rows), vectors.type.list_size)
        return dict(zip(rows[column].to_pylist(), matrix, strict=True))

    def delete(self, revisions: Sequence[int]) -> None:
        for name in self._names():
            self._table(name).delete(_among(revisions))

    def drop_vectors(self, embedder: str) -> None:
        self._tables.pop(_vectors_name(embedder), None)
        self._database.drop_table(_vectors_name(embedder), ignore_missing=True)

    def drop_if_damaged(self, embedder: str | None, passages: Mapping[int, int]) -> bool:
        """Reads all of the keyword table or of an embedder's vectors, and drops the table if it is damaged.

        `passages` says how many rows each revision must have. Returns whether the table was dropped.
        """
        name = _vectors_name(embedder) if embedder else _KEYWORDS
        self._tables.pop(name, None)
        if name not in self._names():
            return False
        try:
            if _is_whole(self._table(name), passages):
                return False
        except Exception as error:  # A damaged file gives errors of every kind.
            self._files.check_reachable()
            if "Generic S3 error" in str(error):  # A failed request says nothing about the files.
                raise
        self._files.delete_folder(f"index/{name}.lance")
        self._connect()  # A connection caches a table's files by version number, so a new one is needed.
        return True

    def tidy(self, embedder: str | None = None, *, more_to_come: bool = False) -> None:
        """Tidies an embedder's vectors table or, with no embedder, the keyword table."""
        name = _vectors_name(embedder) if embedder else _KEYWORDS
        if name in self._names():
            index_tidying.tidy(self._table(name), more_to_come=more_to_come)

    def erase_deleted(self) -> None:
        """Rewrites the data files and keyword index and drops old versions, since deleted rows stay in all three."""
        for name in self._names():
            table = self._table(name)
            if name == _KEYWORDS:
                table.create_index("terms", config=index_tidying.AS_GIVEN, replace=True)
            # LanceDB warns that this fails readers of an old version; `_read` tries again on the new one.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                index_tidying.compact(table, deleted_share=0.0, cleanup_older_than=timedelta(0), delete_unverified=True)

    def _names(self) -> list[str]:
        listed = self._database.list_tables().tables
        return [name for name in listed if (name == _KEYWORDS or name.startswith("vectors_")) and self._is_there(name)]

    def _is_there(self, name: str) -> bool:
        """Some S3 servers go on listing the empty folder of a table that has gone."""
        try:
            self._table(name)
        except Exception as error:  # A damaged table counts as present, and is repaired once it fails a search.
            return f"Table '{name}' was not found" not in str(error)
        return True

    def _table(self, name: str) -> Any:
        table = self._tables.get(name)
        if table is None:
            table = self._tables[name] = self._database.open_table(name)
        return table

    def _read(self, name: str, query: Callable[[Any], T]) -> T:
        try:
            return query(self._table(name))
        # A writer's clean-up may have deleted files that the query was reading.
        except (OSError, RuntimeError, ValueError):
            self._connect()
            return query(self._table(name))

    def _connect(self) -> None:
        """Connects afresh. Without the consistency interval, a handle would miss what other processes write."""
        self._database: Any = lancedb.connect(
            f"{self._files.place}/index",
            read_consistency_interval=timedelta(0),
            storage_options=self._files.options,
            session=lancedb.Session(_INDEX_CACHE_BYTES, _METADATA_CACHE_BYTES),
        )
        self._tables: dict[str, Any] = {}


def _is_whole(table: Any, passages: Mapping[int, int]) -> bool:
    counts: Counter[int] = Counter()
    for batch in table.search().limit(None).to_batches():
        counts.update(batch["revision"].to_pylist())
    # Searching for a sample of the rows reads the table's indexes too.
    if sample := table.search().limit(20).to_list():
        words = " ".join(row.get("terms", "") for row in sample).strip() or "a"
        query = MatchQuery(words, "terms") if "terms" in sample[0] else sample[0]["vector"]
        table.search(query).limit(5).to_list()
    return all(counts[revision] >= count for revision, count in passages.items())


def _top(
    search: Callable[[], Any], score: str, revisions: Sequence[int], limit: int, filtered: Callable[[Any], Any]
) -> dict[int, float]:
    """Returns the `limit` best passages of these revisions, with their scores.

    A filter of thousands of revisions costs more than the search, and in a wide scope seldom changes its result. So a
    wide scope is first searched without the filter, for a few extra rows. `filtered` adjusts a search that has it.
    """
    if len(revisions) > _FEW_REVISIONS:
        in_scope = set(revisions)
        asked = limit + limit // 2 + 10
        rows = search().select(["passage", "revision", score]).limit(asked).to_list()
        rows_in_scope = [row for row in rows if row["revision"] in in_scope]
        if len(rows_in_scope) >= limit or len(rows) < asked:
            return {row["passage"]: row[score] for row in rows_in_scope[:limit]}
    narrowed = filtered(search().where(_among(revisions), prefilter=True))
    return {row["passage"]: row[score] for row in narrowed.select(["passage", score]).limit(limit).to_list()}


def _among(revisions: Sequence[int]) -> Any:
    return col("revision").isin(list(revisions))


def _keyword_batch(rows: Sequence[KeywordRow]) -> pa.RecordBatch:
    columns = [[row[0] for row in rows], [row[1] for row in rows], [" ".join(row[2]) for row in rows]]
    return pa.record_batch(columns, schema=_KEYWORD_SCHEMA)


def _vectors_name(embedder: str) -> str:
    return f"vectors_{hashlib.sha256(embedder.encode()).hexdigest()[:16]}"
