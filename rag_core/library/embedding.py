"""Fills in the vectors of passages that are already searchable by keyword. It can stop and resume at any point."""

import threading
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from rag_core.library.upkeep import mending, restore_index, sweep, tidy_index
from rag_core.library.workers import ThisMachine, Workers
from rag_core.models.embedder import Embedder
from rag_core.models.model_files import model_folder
from rag_core.models.vectors import Vectors
from rag_core.schemas import OnProgress, Progress
from rag_core.storage.records import StoredPassage
from rag_core.storage.store import Store

_MIN_SAVE_BATCH = 256


def fill_vectors(
    store: Store,
    embedder: Embedder,
    on_progress: OnProgress,
    stop: threading.Event | None = None,
    workers: Workers | None = None,
) -> None:
    restore_index(store)
    while not (stop and stop.is_set()):
        counts, total = store.catalog.vector_counts()
        if counts.get(embedder.key, 0) >= total:
            _finish(store, [key for key in counts if key != embedder.key])
            return
        if workers is None:
            model_folder(embedder.name, on_progress)
        _report(store, embedder, on_progress)
        with store.database.lock("embedding"):  # The lock keeps two processes from computing the same vectors.
            mending(store, lambda: _fill_round(store, embedder, workers or ThisMachine(), on_progress), embedder.key)


def _fill_round(store: Store, embedder: Embedder, workers: Workers, on_progress: OnProgress) -> None:
    restore_index(store)
    unembedded = store.catalog.without_vectors(embedder.key, workers.passages_at_once)
    vectors = _with_vectors(store, embedder, workers, unembedded)
    while batch := list(islice(vectors, max(_MIN_SAVE_BATCH, workers.passages_at_once // 8))):
        _save(store, embedder, [passage for passage, _ in batch], {passage.id: vector for passage, vector in batch})
        _report(store, embedder, on_progress)
    if not store.catalog.without_vectors(embedder.key, 1):
        tidy_index(store, embedder.key)


def _with_vectors(
    store: Store, embedder: Embedder, workers: Workers, passages: list[StoredPassage]
) -> Iterator[tuple[StoredPassage, Vectors]]:
    """Yields each passage with its vector, in order. An unchanged passage reuses an earlier revision's vector."""
    texts = {passage.digest: passage.with_heading for passage in passages}
    may_reuse = texts and store.index.has_vectors(embedder.key)
    known = store.index.vectors_by(embedder.key, "digest", list(texts)) if may_reuse else {}
    new_texts = [text for digest, text in texts.items() if digest not in known]
    computed = chain.from_iterable(workers.embed(embedder, new_texts) if new_texts else [])
    for passage in passages:
        if passage.digest not in known:
            known[passage.digest] = next(computed)
        yield passage, known[passage.digest]
    next(computed, None)  # Running the iterator to its end lets the workers finish.


def _report(store: Store, embedder: Embedder, on_progress: OnProgress) -> None:
    counts, total = store.catalog.vector_counts()
    on_progress(Progress(stage="embedding", done=min(total, counts.get(embedder.key, 0)), total=total))


def _save(store: Store, embedder: Embedder, batch: list[StoredPassage], vectors: dict[int, Vectors]) -> None:
    with store.writing() as ledger:
        restore_index(store)
        embedded_counts = store.catalog.passage_counts(embedder.key)
        # Some passages may have been removed meanwhile, and must not come back.
        live = store.catalog.passages(passage.id for passage in batch)
        if live and _leaves_no_gap(live, embedded_counts):
            store.index.add_vectors(embedder.key, live, np.stack([vectors[passage.id] for passage in live]))
            ledger.record_vectors(embedder.key, live)
            store.index.tidy(embedder.key, more_to_come=True)


def _leaves_no_gap(passages: list[StoredPassage], embedded_counts: dict[int, int]) -> bool:
    """Says whether, in each revision, all the passages before these have vectors.

    If vectors were lost meanwhile, they must be filled in from the revision's start again.
    """
    for passage in passages:
        first_position = min(sibling.position for sibling in passages if sibling.revision == passage.revision)
        if first_position > embedded_counts.get(passage.revision, 0):
            return False
    return True


def _finish(store: Store, former_embedders: list[str]) -> None:
    """Drops the vectors of former embedders, which served while the new ones filled in, and sweeps the store."""
    for former in former_embedders:
        with store.writing() as ledger:
            store.index.drop_vectors(former)
            ledger.forget_vectors(former)
    sweep(store, replaced=True)
