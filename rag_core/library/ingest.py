"""Reads files and makes them searchable by keyword, a batch at a time.

Parsing happens outside the writer's lock. A batch is then stored as pending, indexed, and made live in one
transaction, so neither a crash nor a second writer can show half a document.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from rag_core.errors import UnreadableFileError
from rag_core.library.bin import take_from_bin
from rag_core.library.sources import IncomingFile
from rag_core.library.sync_decisions import MOVED_MEANWHILE, followers, why_left_out
from rag_core.library.upkeep import lacks_tables, mending, passage_terms, restore_index, sweep, tidy_index
from rag_core.library.workers import VERSION, File, Outcome, ThisMachine, Workers, version_with_ocr
from rag_core.schemas import AddResult, Notice, OnProgress, Progress, ReadingReport
from rag_core.settings import Settings
from rag_core.storage.decisions import SyncDecision
from rag_core.storage.ledger import Details, NewRevision
from rag_core.storage.originals import content_hash
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store
from rag_core.storage.tables import put_tables

_BATCH_PASSAGES = 2000
_BATCH_BYTES = 64 * 2**20


class _Place(NamedTuple):
    """The document that a file will be stored as. These are the first fields of `NewRevision`, in its order."""

    origin: str
    collection: str
    source: str
    content_hash: str


@dataclass(frozen=True)
class _Ready:
    """A parsed file that is waiting to be stored. `slot` is its position among the results."""

    slot: int
    data: bytes
    revision: NewRevision


class Ingest:
    """Does the work of one call of `Library.add`, one sync, or one batch of uploads."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        collection: str | None,
        details: Details,
        *,
        again: Container[str] = (),
        by: Literal["add", "upload", "sync"] = "add",
    ) -> None:
        """With no `collection`, a file is updated wherever it is. Origins in `again` are read even if unchanged."""
        self._store = store
        self._settings = settings
        self._collection = collection
        self._details = details
        self._again = again
        self._by = by
        self._results: dict[int, AddResult] = {}
        self._places: dict[int, list[_Place]] = {}
        """This maps the slot of each file that is being parsed to the places where it will be stored."""
        self._batch: list[_Ready] = []

    def run(
        self, sources: Sequence[IncomingFile | AddResult], on_progress: OnProgress, workers: Workers | None = None
    ) -> list[AddResult]:
        changed = self._changed(sources, on_progress)
        for file, outcome in (workers or ThisMachine()).parse(changed, self._settings.max_file_seconds):
            on_progress(Progress(stage="reading", done=file.slot, total=len(sources), name=file.name))
            self._add_to_batch(file, outcome)
            passages = sum(len(ready.revision.parsed.chunks) for ready in self._batch)
            if passages >= _BATCH_PASSAGES or sum(len(ready.data) for ready in self._batch) >= _BATCH_BYTES:
                self._commit()
        self._commit()
        if any(result.status in ("added", "replaced") for result in self._results.values()):
            tidy_index(self._store)
        on_progress(Progress(stage="reading", done=len(sources), total=len(sources)))
        return [self._results[slot] for slot in sorted(self._results)]

    def _changed(self, sources: Sequence[IncomingFile | AddResult], on_progress: OnProgress) -> Iterator[File]:
        """Yields the files that need parsing, and records the results of the others."""
        for slot, source in enumerate(sources):
            if isinstance(source, AddResult):
                self._results[slot] = source
                continue
            if not self._places:  # nothing earlier is still being parsed
                on_progress(Progress(stage="reading", done=slot, total=len(sources), name=source.name))
            if cause := self._why_left_out(source.origin):
                self._results[slot] = AddResult(source=source.name, status="skipped", cause=cause)
                continue
            try:
                data = source.read(self._settings.max_file_mb)
            except UnreadableFileError as error:
                self._results[slot] = AddResult(source=source.name, status="failed", cause=str(error))
                continue
            take_from_bin(self._store, source.origin)
            if places := self._outdated_places(slot, source, data):
                self._places[slot] = places
                ocr_requests = (follower.by_ocr or {} for follower in self._followers(source.origin))
                by_ocr = {page for request in ocr_requests for page in request.get(places[0].content_hash, [])}
                yield File(slot, source.name, data, tuple(by_ocr))

    def _outdated_places(self, slot: int, source: IncomingFile, data: bytes) -> list[_Place]:
        """Returns the places where a file must be stored. Its up-to-date documents are recorded as unchanged."""
        known = self._followers(source.origin)
        digest = content_hash(data)
        current = [old for old in known if self._is_current(old, digest)]
        for old in current:
            self._record_unchanged(slot, old, data)
        if not known:
            return [_Place(source.origin, self._collection or source.collection, source.name, digest)]
        return [_Place(source.origin, old.collection, old.source, digest) for old in known if old not in current]

    def _add_to_batch(self, file: File, outcome: Outcome) -> None:
        places = self._places.pop(file.slot)
        if isinstance(outcome, UnreadableFileError):
            self._results[file.slot] = AddResult(source=file.name, status="failed", cause=str(outcome))
            return
        for place in places:
            revision = NewRevision(*place, len(file.data), outcome.version, outcome.parsed)
            self._batch.append(_Ready(file.slot, file.data, revision))

    def _followers(self, origin: str) -> list[LiveRevision]:
        """Returns the documents that this ingest would update from the file at `origin`."""
        documents = followers(self._store.catalog.live_revisions(origin=origin), self._sync_decisions(origin))
        return [document for document in documents if self._collection in (None, document.collection)]

    def _why_left_out(self, origin: str) -> str | None:
        decided = self._sync_decisions(origin)
        return why_left_out(self._store.catalog.live_revisions(origin=origin), decided) if decided else None

    def _sync_decisions(self, origin: str) -> list[SyncDecision]:
        if self._by != "sync":
            return []
        return next(iter(self._store.decisions.by_file(origin).values()), [])

    def _record_unchanged(self, slot: int, old: LiveRevision, data: bytes) -> None:
        if self._details or not self._store.originals.has(data):
            with self._store.writing() as ledger:
                self._store.originals.put(data)
                ledger.describe(old.document, self._details)
        notices = [Notice(**notice) for notice in old.notices]
        report = ReadingReport(**old.report) if old.report else None
        self._results[slot] = AddResult(
            source=old.source, status="unchanged", document_id=f"d{old.document}", notices=notices, report=report
        )

    def _commit(self) -> None:
        batch, self._batch = self._batch, []
        if not batch:
            return
        mending(self._store, lambda: self._store_batch(batch))

    def _store_batch(self, batch: list[_Ready]) -> None:
        with self._store.writing() as ledger:
            restore_index(self._store)
            sweep(self._store, replaced=False)
            fresh, replacing = self._still_new(batch)
            registered = ledger.register([ready.revision for ready in fresh])
            rows = []
            for ready, pending in zip(fresh, registered, strict=True):
                self._store.originals.put(ready.data)
                new = ready.revision
                put_tables(self._store.files, new.content_hash, new.version, new.parsed.tables)
                for passage, piece in zip(pending.passages, ready.revision.parsed.chunks, strict=True):
                    rows.append((passage, pending.revision, passage_terms(ready.revision.source, piece)))
                self._results[ready.slot] = AddResult(
                    source=ready.revision.source,
                    status="replaced" if ready.slot in replacing else "added",
                    document_id=f"d{pending.document}",
                    notices=ready.revision.parsed.notices,
                    report=ready.revision.parsed.report,
                )
            if rows:
                self._store.index.add_keywords(rows)
                self._store.index.tidy(more_to_come=True)
                uploaded = (
                    pending.document
                    for ready, pending in zip(fresh, registered, strict=True)
                    if self._by == "upload" and ready.slot in replacing and ready.revision.origin not in self._again
                )
                ledger.make_live(registered, self._details, uploaded)

    def _still_new(self, batch: list[_Ready]) -> tuple[list[_Ready], set[int]]:
        """Returns the files that still need storing, and the slots of those that replace a document.

        While a file was being parsed, another writer may have added it, or a person may have erased or moved it.
        """
        fresh = []
        replacing = set()
        for ready in batch:
            origin = ready.revision.origin
            take_from_bin(self._store, origin)
            anywhere = self._followers(origin)
            known = [old for old in anywhere if old.collection == ready.revision.collection]
            if not known and (anywhere or self._sync_decisions(origin)):
                cause = self._why_left_out(origin) or MOVED_MEANWHILE
                self._results[ready.slot] = AddResult(source=ready.revision.source, status="skipped", cause=cause)
                continue
            if known and self._is_current(known[0], ready.revision.content_hash):
                self._record_unchanged(ready.slot, known[0], ready.data)
                continue
            fresh.append(ready)
            if known:
                replacing.add(ready.slot)
        return fresh, replacing

    def _is_current(self, old: LiveRevision, digest: str) -> bool:
        if old.content_hash != digest or old.origin in self._again or lacks_tables(self._store, old):
            return False
        return old.version == VERSION or old.version.startswith(self._ocr_version)

    @cached_property
    def _ocr_version(self) -> str:
        return version_with_ocr()
