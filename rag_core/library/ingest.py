"""Reads files and makes them searchable by keyword, a batch at a time.

Parsing happens outside the writer's lock. A batch is then stored as pending, indexed, and made live in one
transaction, so neither a crash nor a second writer can show half a document.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rag_core.errors import UnreadableFileError
from rag_core.library.chunking import CHUNKER_VERSION, chunk
from rag_core.library.sources import Source
from rag_core.library.upkeep import passage_terms, restore_index, sweep
from rag_core.reading import READER_VERSION, read
from rag_core.schemas import DEFAULT_COLLECTION, AddResult, Notice, OnProgress, Progress
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.ledger import Details, NewRevision
from rag_core.storage.originals import content_hash
from rag_core.storage.store import Store

VERSION = f"{READER_VERSION}.{CHUNKER_VERSION}"
_BATCH_PASSAGES = 2000
_BATCH_BYTES = 64 * 2**20


@dataclass(frozen=True)
class _Parsed:
    slot: int
    """Its place among the results."""
    data: bytes
    revision: NewRevision


class Ingest:
    """One call of `Library.add`."""

    def __init__(self, store: Store, limit_mb: int, collection: str | None, details: Details) -> None:
        self._store, self._limit_mb, self._collection, self._details = store, limit_mb, collection, details
        self._results: dict[int, AddResult] = {}
        self._batch: list[_Parsed] = []

    def run(self, sources: Sequence[Source | AddResult], on_progress: OnProgress) -> list[AddResult]:
        for slot, source in enumerate(sources):
            if isinstance(source, AddResult):
                self._results[slot] = source
                continue
            on_progress(Progress(stage="reading", done=slot, total=len(sources), name=source.name))
            try:
                self._parse(slot, source)
            except UnreadableFileError as error:
                self._results[slot] = AddResult(source=source.name, status="failed", cause=str(error))
            passages = sum(len(parsed.revision.chunks) for parsed in self._batch)
            if passages >= _BATCH_PASSAGES or sum(len(parsed.data) for parsed in self._batch) >= _BATCH_BYTES:
                self._commit()
        self._commit()
        on_progress(Progress(stage="reading", done=len(sources), total=len(sources)))
        return [self._results[slot] for slot in sorted(self._results)]

    def _parse(self, slot: int, source: Source) -> None:
        data = source.read(self._limit_mb)
        digest = content_hash(data)
        known = self._known(source.origin, self._collection)
        outdated = [old for old in known if not _is_current(old, digest)]
        for old in known:
            if old not in outdated:
                self._keep(slot, old)
        if known and not outdated:
            return
        reading = read(source.name, data)
        chunks = chunk(reading.blocks)
        places = [(old.collection, old.source) for old in outdated]
        for collection, name in places or [(self._collection or DEFAULT_COLLECTION, source.name)]:
            revision = NewRevision(
                source.origin, collection, name, digest, len(data), VERSION, reading.pages, reading.notices, chunks
            )
            self._batch.append(_Parsed(slot, data, revision))

    def _known(self, origin: str, collection: str | None) -> list[LiveRevision]:
        """With no collection named, a file is updated wherever it already is."""
        return [
            old for old in self._store.catalog.live_revisions(origin=origin) if collection in (None, old.collection)
        ]

    def _keep(self, slot: int, old: LiveRevision) -> None:
        if self._details:
            with self._store.writing() as ledger:
                ledger.describe(old.document, self._details)
        notices = [Notice(**notice) for notice in old.notices]
        self._results[slot] = AddResult(
            source=old.source, status="unchanged", document_id=f"d{old.document}", notices=notices
        )

    def _commit(self) -> None:
        batch, self._batch = self._batch, []
        if not batch:
            return
        with self._store.writing() as ledger:
            restore_index(self._store)
            sweep(self._store, replaced=False)
            fresh, replacing = self._still_new(batch)
            registered = ledger.register([parsed.revision for parsed in fresh])
            rows = []
            for parsed, pending in zip(fresh, registered, strict=True):
                self._store.originals.put(parsed.data)
                for passage, piece in zip(pending.passages, parsed.revision.chunks, strict=True):
                    rows.append((passage, pending.revision, passage_terms(parsed.revision.source, piece)))
                self._results[parsed.slot] = AddResult(
                    source=parsed.revision.source,
                    status="replaced" if parsed.slot in replacing else "added",
                    document_id=f"d{pending.document}",
                    notices=parsed.revision.notices,
                )
            if rows:
                self._store.index.add_keywords(rows)
                self._store.index.tidy()
                ledger.make_live(registered, self._details)

    def _still_new(self, batch: list[_Parsed]) -> tuple[list[_Parsed], set[int]]:
        """Another writer may have added the same file while this one was parsing it."""
        fresh, replacing = [], set()
        for parsed in batch:
            known = self._known(parsed.revision.origin, parsed.revision.collection)
            if known and _is_current(known[0], parsed.revision.content_hash):
                self._keep(parsed.slot, known[0])
                continue
            fresh.append(parsed)
            if known:
                replacing.add(parsed.slot)
        return fresh, replacing


def _is_current(old: LiveRevision, digest: str) -> bool:
    return (old.content_hash, old.version) == (digest, VERSION)
