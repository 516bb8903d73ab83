"""The queue of uploads. A file is stored before it is acknowledged, and read later, so a restart loses none."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Literal

from rag_core.errors import InputError, NameTakenError, UnreadableFileError
from rag_core.library import sources
from rag_core.library.collection_access import CollectionAccess
from rag_core.library.ingest import Ingest
from rag_core.library.removing import erase_revisions
from rag_core.library.scoping import checked_class
from rag_core.library.upkeep import lacks_tables
from rag_core.library.workers import is_older
from rag_core.messages import listed, say
from rag_core.schemas import AddResult, DocumentClass, Job, OnProgress, Progress
from rag_core.settings import Settings
from rag_core.storage.jobs import Jobs
from rag_core.storage.originals import content_hash
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store

_BATCH_SIZE = 12


OnClash = Literal["replace", "hold", "refuse"]


class Uploads:
    def __init__(self, store: Store, settings: Settings, access: CollectionAccess) -> None:
        self._store = store
        self._settings = settings
        self._access = access
        self._jobs = Jobs(store.database)

    def add(
        self,
        files: Sequence[tuple[str, bytes]],
        *,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        keep_both: bool = False,
        on_clash: OnClash = "replace",
        erase_earlier: bool = False,
    ) -> list[Job]:
        """Stores files and queues them for reading.

        With `keep_both`, a file whose name is taken gets a numbered one. Otherwise `on_clash` says whether it replaces
        its namesake, is held for `decide`, or has the whole call refused.
        """
        checked_class(document_class)
        for name, data in files:
            try:
                sources.check_size(len(data), self._settings.max_file_mb)
            except UnreadableFileError as error:
                raise InputError(say("library.not_added", source=sources.shown(name), cause=error)) from error
        collection = self._access.for_writing(collection)
        with self._store.writing():
            known = self._by_name(collection)
            digests = [(sources.shown(name), content_hash(data)) for name, data in files]
            clashes = {name for name, digest in digests if name in known and known[name][1] != digest}
            if clashes and on_clash == "refuse" and not keep_both:
                raise NameTakenError(say("library.name_taken", names=listed(sorted(clashes), "en")))
            not_clashing = {name for name, _ in digests} - clashes
            rows = []
            self._store.unused_originals.note(digest for _, digest in digests)
            taken = known.keys() - not_clashing if keep_both else set()
            for source in sources.from_uploads(files, taken):
                data = source.read(self._settings.max_file_mb)
                self._store.originals.put(data)
                origin = known[source.name][0] if source.name in known else source.origin
                rows.append(
                    {
                        "source": source.name,
                        "origin": origin,
                        "content_hash": content_hash(data),
                        "collection": collection,
                        "document_class": document_class,
                        "state": "held" if on_clash == "hold" and source.name in clashes else "waiting",
                        "erases_earlier": erase_earlier,
                    }
                )
            added = self._jobs.add(rows)
            self._store.unused_originals.clear(is_erasing=False)
            return self.jobs(added)

    def decide(self, ids: Iterable[int], *, keep_both: bool, erase_earlier: bool = False) -> None:
        """Queues uploads that were held because their names were taken. See `add` for the options."""
        for job in self._jobs.all(job.job_id for job in self._changeable(ids) if job.state == "held"):
            file = job.source, self._stored(job.content_hash)
            self.add(
                [file],
                collection=job.collection,
                document_class=job.document_class,
                keep_both=keep_both,
                erase_earlier=erase_earlier,
            )
            self.dismiss([job.id])

    def again(self, revision: LiveRevision) -> None:
        self._access.rights.check_write(revision.collection)
        fields = {name: getattr(revision, name) for name in ("source", "origin", "content_hash", "collection")}
        self._jobs.add([fields | {"document_id": revision.document}])

    def outdated(self) -> Iterator[LiveRevision]:
        """Yields the documents that an earlier release read, and the spreadsheets whose typed tables were lost."""
        pending = {job.document_id for job in self._jobs.all(None) if job.state in ("waiting", "reading", "failed")}
        for revision in self._store.catalog.live_revisions():
            is_ours = revision.document not in pending and self._access.rights.may_write(revision.collection)
            if is_ours and (is_older(revision.version) or lacks_tables(self._store, revision)):
                yield revision

    def queue_some(self, outdated: Iterator[LiveRevision]) -> None:
        """Queues only a few for reading again, so that a new upload never waits behind a whole library."""
        for revision in islice(outdated, 2 * _BATCH_SIZE):
            if revision.id in {live.id for live in self._store.catalog.live_revisions(origin=revision.origin)}:
                self.again(revision)

    def jobs(self, ids: Iterable[int] | None = None) -> list[Job]:
        return [
            Job(
                job_id=row.id,
                source=row.source,
                collection=row.collection,
                state=row.state,
                document_id=row.document_id and f"d{row.document_id}",
                cause=row.cause,
            )
            for row in self._jobs.all(ids)
            if self._access.rights.may_read(row.collection)
        ]

    def retry(self, job_id: int) -> None:
        if any(job.state == "failed" for job in self._changeable([job_id])):
            self._jobs.change(job_id, state="waiting", cause=None)

    def dismiss(self, ids: Iterable[int]) -> None:
        """Forgets finished jobs, and erases the files of those that failed or were held."""
        with self._store.writing():
            self._jobs.delete_finished(job.job_id for job in self._changeable(ids))
            self._store.unused_originals.clear()

    def work(self, on_progress: OnProgress, stop: threading.Event) -> None:
        done = 0
        while not stop.is_set() and self._jobs.unfinished():
            # Replicas take turns. Side by side, one could store a file's older version after the other's newer one.
            with self._store.database.lock("uploads"):
                if waiting := self._jobs.unfinished():
                    batch = _batch_of(waiting)
                    self._read(batch, partial(self._report, on_progress, batch, done, len(waiting)))
                    done += len(batch)

    def _changeable(self, ids: Iterable[int]) -> list[Job]:
        return [job for job in self.jobs(ids) if self._access.rights.may_write(job.collection)]

    def _read(self, batch: list[Any], on_progress: OnProgress) -> None:
        details = {"document_class": batch[0].document_class} if batch[0].document_class else {}
        again = {job.origin for job in batch if job.document_id}
        files = [self._source(job) for job in batch]
        ingest = Ingest(self._store, self._settings, batch[0].collection, details, again=again, by="upload")
        for job, result in zip(batch, ingest.run(files, on_progress), strict=True):
            if job.erases_earlier and result.document_id:
                self._erase_earlier(job.origin, job.collection)
            outcome = {"document_id": int(result.document_id[1:]), "content_hash": None} if result.document_id else {}
            self._jobs.change(job.id, state=result.status, cause=result.cause, **outcome)

    def _source(self, job: Any) -> sources.IncomingFile | AddResult:
        """Returns a job's file, or its result if there is nothing to read.

        A request to read a file again must not bring it back once its document has been replaced or has gone.
        """
        current = [(live.document, live.content_hash) for live in self._store.catalog.live_revisions(origin=job.origin)]
        if job.document_id and (job.document_id, job.content_hash) not in current:
            return AddResult(source=job.source, status="unchanged", document_id=f"d{job.document_id}")
        return sources.IncomingFile(job.source, job.origin, partial(self._stored, job.content_hash))

    def _erase_earlier(self, origin: str, collection: str) -> None:
        """Erases a document's earlier revisions. Those left in another collection are not this uploader's to erase."""
        catalog = self._store.catalog
        documents = [live for live in catalog.live_revisions(origin=origin) if live.collection == collection]
        earlier = [revision for live in documents for revision in catalog.earlier_revisions(live)]
        erase_revisions(self._store, [revision for revision in earlier if revision.collection == collection])

    def _stored(self, digest: str) -> bytes:
        if (data := self._store.originals.find(digest)) is None:
            raise UnreadableFileError(say("library.stored_copy_missing"))
        return data

    def _report(self, on_progress: OnProgress, batch: list[Any], done: int, left: int, progress: Progress) -> None:
        if progress.done < len(batch):
            self._jobs.change(batch[progress.done].id, state="reading")
            on_progress(Progress(stage="reading", done=done + progress.done, total=done + left))

    def _by_name(self, collection: str) -> dict[str, tuple[str, str]]:
        """Returns the origin and content hash of each document and waiting upload in a collection, by its name."""
        rows: list[Any] = [*self._store.catalog.live_revisions(), *self._jobs.unfinished()]
        return {row.source: (row.origin, row.content_hash) for row in rows if row.collection == collection}


def _batch_of(waiting: list[Any]) -> list[Any]:
    """Returns the first few jobs that share a collection and class. Two versions of a file never share a batch."""
    first = waiting[0]
    batch = []
    origins = set()
    for job in waiting[:_BATCH_SIZE]:
        if job.collection != first.collection or job.document_class != first.document_class or job.origin in origins:
            break
        batch.append(job)
        origins.add(job.origin)
    return batch
