"""Keeps the index and the originals in step with the catalog."""

import posixpath
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from rag_core.errors import ClusterError, ModelError, StorageError
from rag_core.library.bin import expired_documents
from rag_core.storage.database import WRITER
from rag_core.storage.erasing import erase_from_saved_work
from rag_core.storage.records import Chunk, LiveRevision, Sheet
from rag_core.storage.store import Store
from rag_core.storage.tables import TableFile, table_name
from rag_core.text.terms import term_set, terms

T = TypeVar("T")

# A replaced revision is out of every search at once. It lingers so that its vectors can be reused.
GRACE_SECONDS = 600


def passage_terms(source: str, passage: Chunk) -> list[str]:
    return [*_name_terms(source), *terms(passage.with_heading)]


def passage_term_set(source: str, passage: Chunk) -> frozenset[str]:
    """Returns the same terms in no order, from a cache."""
    return term_set(passage.with_heading).union(_name_terms(source))


@lru_cache(maxsize=4096)
def _name_terms(source: str) -> tuple[str, ...]:
    """Returns the search terms of a file's name. Its extension alone is left out: it would match every such file."""
    stem, extension = posixpath.splitext(source)
    whole_name = [term for term in terms(posixpath.basename(source)) if term not in terms(extension)]
    return tuple(dict.fromkeys(terms(stem) + whole_name))


def table_file(store: Store, revision: LiveRevision, sheet: Sheet) -> TableFile:
    return TableFile(store.files, table_name(revision.content_hash, revision.version, sheet.start))


def lacks_tables(store: Store, revision: LiveRevision) -> bool:
    return any(not table_file(store, revision, Sheet(*sheet)).profile() for sheet in revision.sheets or [])


def restore_index(store: Store) -> None:
    """Builds the keyword table if it is missing, and marks lost vectors to be computed again."""
    vector_counts, _ = store.catalog.vector_counts()
    lost = [embedder for embedder in vector_counts if not store.index.has_vectors(embedder)]
    if store.index.has_keywords() and not lost:
        return
    with store.writing() as ledger:
        for embedder in lost:
            if not store.index.has_vectors(embedder):
                ledger.forget_vectors(embedder)
        if not store.index.has_keywords():
            store.index.create_keywords(
                [(passage.id, passage.revision, passage_terms(passage.source, passage)) for passage in batch]
                for batch in store.catalog.all_passages()
            )


def tidy_index(store: Store, embedder: str | None = None) -> None:
    """Tidies the keyword table, or an embedder's vectors. Call it after the last of many batches."""
    with store.writing():
        mending(store, lambda: store.index.tidy(embedder))


def repair_index(store: Store, *, also: str | None = None) -> bool:
    """Drops the damaged tables of the index, restores it, and says whether any was damaged.

    `also` is one more embedder to check, which may have no vector on record yet.
    """
    with store.writing():
        vector_counts, _ = store.catalog.vector_counts()
        embedders = dict.fromkeys([None, also, *vector_counts])  # None stands for the keyword table.
        damaged = [
            store.index.drop_if_damaged(embedder, store.catalog.passage_counts(embedder)) for embedder in embedders
        ]
        restore_index(store)
    return any(damaged)


def mending(store: Store, use_index: Callable[[], T], embedder: str | None = None) -> T:
    """Calls `use_index`. If it fails because the index is damaged, repairs the index and tries once more."""
    try:
        return use_index()
    except Exception as error:  # LanceDB raises errors of every kind
        if isinstance(error, ModelError | ClusterError) or not repair_index(store, also=embedder):
            raise
    return use_index()


def sweep(store: Store, *, replaced: bool) -> None:
    """Deletes what was removed, left pending by a crash or too long in the bin and, if asked, what was replaced.

    The catalog forgets a thing only once it has gone, so the next sweep finishes one that was interrupted.
    """
    with store.writing() as ledger:
        if expired := expired_documents(store):
            ledger.mark_removed(expired, by_folder=True)
        if dead := ledger.dead_revisions(time.time() - GRACE_SECONDS if replaced else 0):
            still_needed = [revision.id for revision in dead if revision.is_needed and revision.state == "replaced"]
            mending(store, lambda: store.index.delete([revision.id for revision in dead]))
            if any(revision.state in ("removed", "pending") for revision in dead):
                mending(store, store.index.erase_deleted)
            if erased := {revision.document for revision in dead if revision.state == "removed"}:
                erase_from_saved_work(store.database, erased)
            ledger.keep(still_needed)
            ledger.delete_revisions(revision.id for revision in dead if revision.id not in still_needed)
        store.unused_originals.clear()


def finish_interrupted(store: Store) -> None:
    """Finishes an interrupted sweep, as when the library is opened.

    It waits for no writer, and it ignores storage errors, since a full disk must not keep the library from opening.
    """
    database = store.database
    is_unfinished = store.unused_originals.any() or store.catalog.has_leftovers() or expired_documents(store)
    if is_unfinished and not database.is_read_only and not database.is_held(WRITER):
        with suppress(StorageError):
            sweep(store, replaced=False)
