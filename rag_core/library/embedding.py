"""Fills in the vectors of passages that are already searchable by keyword. It can stop and resume at any point."""

import threading

import numpy as np

from rag_core.library.upkeep import mending, restore_index, sweep, tidy_index
from rag_core.models.embedder import Embedder
from rag_core.models.files import model_folder
from rag_core.models.runtime import in_the_background
from rag_core.models.vectors import Vectors
from rag_core.schemas import OnProgress, Progress
from rag_core.storage.records import StoredPassage
from rag_core.storage.store import Store

_BATCH = 256


def fill_vectors(
    store: Store, embedder: Embedder, on_progress: OnProgress, stop: threading.Event | None = None
) -> None:
    restore_index(store)
    while not (stop and stop.is_set()):
        counts, total = store.catalog.vector_counts()
        done = counts.get(embedder.key, 0)
        if done >= total:
            _finish(store, [other for other in counts if other != embedder.key])
            return
        model_folder(embedder.name, on_progress)
        on_progress(Progress(stage="embedding", done=done, total=total))
        with store.embedding_lock:
            done += mending(store, lambda: _fill_batch(store, embedder), embedder.key)
        if done >= total:
            tidy_index(store, embedder.key)
        on_progress(Progress(stage="embedding", done=min(total, done), total=total))


def _fill_batch(store: Store, embedder: Embedder) -> int:
    restore_index(store)
    if batch := store.catalog.without_vectors(embedder.key, _BATCH):
        _save(store, embedder, batch, _vectors(store, embedder, batch))
    return len(batch)


def _vectors(store: Store, embedder: Embedder, batch: list[StoredPassage]) -> dict[int, Vectors]:
    """By digest. A passage that is unchanged since an earlier revision keeps its vector."""
    texts = {passage.digest: passage.with_heading for passage in batch}
    known = store.index.vectors_by(embedder.key, "digest", list(texts)) if store.index.has_vectors(embedder.key) else {}
    new = sorted(texts.keys() - known.keys(), key=lambda digest: len(texts[digest]))  # like lengths need less padding
    with in_the_background():
        vectors = embedder.embed_passages([texts[digest] for digest in new]) if new else []
    known.update(zip(new, vectors, strict=True))
    return known


def _save(store: Store, embedder: Embedder, batch: list[StoredPassage], vectors: dict[int, Vectors]) -> None:
    with store.writing() as ledger:
        # Some may have been removed meanwhile, and must not come back.
        restore_index(store)
        done = store.catalog.passage_counts(embedder.key)
        live = store.catalog.passages(passage.id for passage in batch)
        # Vectors that were lost meanwhile must be counted from a revision's start again.
        if live and all(
            min(p.position for p in live if p.revision == each.revision) <= done.get(each.revision, 0) for each in live
        ):
            store.index.add_vectors(embedder.key, live, np.stack([vectors[passage.digest] for passage in live]))
            ledger.record_vectors(embedder.key, live)
            store.index.tidy(embedder.key, more_to_come=True)


def _finish(store: Store, former_embedders: list[str]) -> None:
    """A former embedder's vectors served while the new ones filled in."""
    for former in former_embedders:
        with store.writing() as ledger:
            store.index.drop_vectors(former)
            ledger.forget_vectors(former)
    sweep(store, replaced=True)
