"""The queue of uploads. A file is stored before it is acknowledged, and read later, so a restart loses none."""

import threading
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import Any

from rag_core.errors import InputError, UnreadableFileError
from rag_core.library import sources
from rag_core.library.ingest import Ingest
from rag_core.library.rights import EVERYTHING, Rights
from rag_core.library.scoping import checked_class, checked_collection
from rag_core.messages import say
from rag_core.schemas import DEFAULT_COLLECTION, DocumentClass, Job, OnProgress, Progress
from rag_core.settings import Settings
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.jobs import Jobs
from rag_core.storage.originals import content_hash
from rag_core.storage.store import Store

_BATCH = 12


class Uploads:
    def __init__(self, store: Store, settings: Settings, rights: Rights = EVERYTHING) -> None:
        self._store, self._settings, self._rights, self._jobs = store, settings, rights, Jobs(store.database)

    def clashes(self, files: Iterable[tuple[str, bytes]], collection: str | None = None) -> list[str]:
        """The names that the collection already has, with other content."""
        known = self._by_name(self._writable(collection))
        named = ((sources.shown(name), data) for name, data in files)
        return [name for name, data in named if name in known and known[name][1] != content_hash(data)]

    def add(
        self,
        files: Sequence[tuple[str, bytes]],
        *,
        collection: str | None = None,
        document_class: DocumentClass | None = None,
        keep_both: bool = False,
        hold_clashes: bool = False,
    ) -> list[Job]:
        """A file replaces the document of its name, gets a numbered one with `keep_both`, or is held for `decide`."""
        collection, kind = self._writable(collection), checked_class(document_class)
        for name, data in files:
            try:
                sources.check_size(len(data), self._settings.max_file_mb)
            except UnreadableFileError as error:
                raise InputError(say("library.not_added", source=sources.shown(name), cause=error)) from error
        with self._store.writing():
            known = self._by_name(collection)
            clashes = set(self.clashes(files, collection))
            same = {sources.shown(name) for name, _ in files} - clashes
            rows = []
            self._store.unused_originals.note(content_hash(data) for _, data in files)
            for source in sources.from_uploads(files, known.keys() - same if keep_both else ()):
                data = source.read(self._settings.max_file_mb)
                self._store.originals.put(data)
                origin = known.get(source.name, (source.origin,))[0]
                rows.append(
                    {
                        "source": source.name,
                        "origin": origin,
                        "content_hash": content_hash(data),
                        "collection": collection,
                        "document_class": kind,
                        "state": "held" if hold_clashes and source.name in clashes else "waiting",
                    }
                )
            added = self._jobs.add(rows)
            self._store.unused_originals.clear(is_erasing=False)
            return self.jobs(added)

    def decide(self, ids: Iterable[int], *, keep_both: bool) -> None:
        """Lets held uploads in."""
        for job in self._jobs.all(each.job_id for each in self._changeable(ids) if each.state == "held"):
            file = job.source, self._stored(job.content_hash)
            self.add([file], collection=job.collection, document_class=job.document_class, keep_both=keep_both)
            self.dismiss([job.id])

    def again(self, revision: LiveRevision) -> None:
        self._rights.check_write(revision.collection)
        facts = {name: getattr(revision, name) for name in ("source", "origin", "content_hash", "collection")}
        self._jobs.add([facts | {"document_id": revision.document}])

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
            if self._rights.may_read(row.collection)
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

    def _writable(self, collection: str | None) -> str:
        self._rights.check_write(collection := checked_collection(collection) or DEFAULT_COLLECTION)
        return collection

    def _changeable(self, ids: Iterable[int]) -> list[Job]:
        return [job for job in self.jobs(ids) if self._rights.may_write(job.collection)]

    def _read(self, batch: list[Any], on_progress: OnProgress) -> None:
        details = {"document_class": batch[0].document_class} if batch[0].document_class else {}
        again = {job.origin for job in batch if job.document_id}
        files = [sources.Source(job.source, job.origin, partial(self._stored, job.content_hash)) for job in batch]
        ingest = Ingest(self._store, self._settings, batch[0].collection, details, again=again, by="upload")
        for job, result in zip(batch, ingest.run(files, on_progress), strict=True):
            outcome = {"document_id": int(result.document_id[1:]), "content_hash": None} if result.document_id else {}
            self._jobs.change(job.id, state=result.status, cause=result.cause, **outcome)

    def _stored(self, digest: str) -> bytes:
        if (data := self._store.originals.find(digest)) is None:
            raise UnreadableFileError(say("library.stored_copy_missing"))
        return data

    def _report(self, on_progress: OnProgress, batch: list[Any], done: int, left: int, progress: Progress) -> None:
        if progress.done < len(batch):
            self._jobs.change(batch[progress.done].id, state="reading")
            on_progress(Progress(stage="reading", done=done + progress.done, total=done + left))

    def _by_name(self, collection: str) -> dict[str, tuple[str, str]]:
        """The origin and hash of each document and waiting upload."""
        rows: list[Any] = [*self._store.catalog.live_revisions(), *self._jobs.unfinished()]
        return {row.source: (row.origin, row.content_hash) for row in rows if row.collection == collection}


def _batch_of(waiting: list[Any]) -> list[Any]:
    """The first few that go to one place. Two versions of one file must not be in the same batch."""
    first, origins = waiting[0], [job.origin for job in waiting[:_BATCH]]

    def fits(n: int) -> bool:
        job = waiting[n]
        return (job.collection, job.document_class) == (
            first.collection,
            first.document_class,
        ) and job.origin not in origins[:n]

    return [waiting[n] for n in islice(takewhile(fits, range(len(waiting))), _BATCH)]
