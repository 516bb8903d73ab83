"""Keeps the library in step with a folder, which it only ever reads.

It polls, since network shares send no events. A file whose size and time are unchanged is not opened again.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rag_core.errors import InputError, cause_of
from rag_core.library import sources
from rag_core.library.bin import take_from_bin
from rag_core.library.ingest import Ingest
from rag_core.library.placing import Placing
from rag_core.library.renames import Renames
from rag_core.library.sources import IncomingFile
from rag_core.library.sync_decisions import followers, why_left_out
from rag_core.messages import say
from rag_core.schemas import AddResult, OnProgress
from rag_core.settings import Settings
from rag_core.storage.decisions import SyncDecision, origin_hash
from rag_core.storage.records import LiveRevision
from rag_core.storage.store import Store

SETTLE_SECONDS = 2.0
"""A file that changed more recently than this may still be being written."""

_Stamp = tuple[int, int, int]


class FolderSync:
    def __init__(self, store: Store, settings: Settings, folder: Path) -> None:
        self._store, self._settings, self._folder = store, settings, folder
        self.path = sources.origin_of(folder)
        self._seen: dict[str, object] = {}
        self._with_documents: set[str] = set()

    def run(self, on_progress: OnProgress) -> list[AddResult]:
        """What changed since the last run."""
        found = Placing(self._store).placed(self.listing())
        files = [file for file in found if isinstance(file, IncomingFile)]
        stamps, decided = {file.origin: _stamp(file) for file in files}, self._store.decisions.by_file()
        states = {origin: (stamp, decided.get(origin_hash(origin))) for origin, stamp in stamps.items()}
        erased = self._with_documents - self._origins_here()
        changed = [
            file for file in files if self._seen.get(file.origin) != states[file.origin] or file.origin in erased
        ]
        busy = _still_being_written(changed, stamps)
        ready = [file for file in changed if file.origin not in busy]
        gone, unreachable = self._gone(files, decided)
        renames = Renames(self._store, self._settings, self.path, gone, set(stamps))
        renamed = renames.follow(ready)
        # A file that is still being written may turn out to be one of those that have gone.
        deleted = renames.still_gone(unread=[file for file in changed if file.origin in busy])
        read = self._read(ready, renamed, on_progress)
        is_first, self._with_documents = not self._seen, self._origins_here()
        self._seen = {origin: None if origin in busy else state for origin, state in states.items()}
        waiting = [
            AddResult(source=file.name, status="skipped", cause=say("library.being_written"))
            for file in changed
            if file.origin in busy
        ]
        others = [file for file in found if isinstance(file, AddResult) and (is_first or file.status == "failed")]
        return [*read, *self._put_in_bin(deleted), *waiting, *unreachable, *others]

    def _read(self, files: list[IncomingFile], renamed: set[str], on_progress: OnProgress) -> list[AddResult]:
        binned = {revision.origin for revision in self._store.catalog.binned_revisions()}
        for file in files:
            take_from_bin(self._store, file.origin)
        results = Ingest(self._store, self._settings, None, {}, again=renamed, by="sync").run(files, on_progress)
        for n, (file, result) in enumerate(zip(files, results, strict=True)):
            if file.origin in renamed and not result.cause:
                results[n] = result.model_copy(update={"status": "renamed"})
            elif file.origin in binned and result.status == "unchanged":
                results[n] = result.model_copy(update={"status": "added"})
        return results

    def _origins_here(self) -> set[str]:
        return {revision.origin for revision in self._store.catalog.live_revisions()}

    def listing(self) -> list[IncomingFile | AddResult]:
        try:
            os.scandir(self._folder).close()
        except OSError as error:
            raise InputError(say("library.folder_unreadable", folder=self._folder, cause=cause_of(error))) from error
        return sources.from_paths([self._folder], self._settings.data)

    def left_out(self) -> dict[str, str]:
        """The files that it does not follow, each with the reason."""
        decided, catalog = self._store.decisions.by_file(), self._store.catalog
        causes = {
            file.name: why_left_out(catalog.live_revisions(origin=file.origin), decided[origin_hash(file.origin)])
            for file in (self.listing() if decided else ())
            if isinstance(file, IncomingFile) and origin_hash(file.origin) in decided
        }
        return {name: cause for name, cause in causes.items() if cause}

    def _gone(
        self, files: Sequence[IncomingFile], decided: dict[str, list[SyncDecision]]
    ) -> tuple[list[LiveRevision], list[AddResult]]:
        """The documents whose files were deleted, and those whose files may only be out of reach."""
        stored = self._store.folders.get(self.path)
        parents = {parent for file in files for parent in Path(file.origin).parents if parent.is_relative_to(self.path)}
        mounts = sorted({*stored.mounts, *(str(parent) for parent in parents if parent.is_mount())})
        if (now := stored._replace(mounts=mounts)) not in self._store.folders.all():
            self._store.folders.put(now)
        away = [Path(root) for root in [self.path, *mounts] if Path(root) not in parents]
        here = {file.origin for file in files}
        missing = [
            revision
            for revision in self._store.catalog.live_revisions()
            if revision.origin.startswith(self.path.rstrip(os.sep) + os.sep)
            and revision.origin not in here
            and followers([revision], decided.get(origin_hash(revision.origin), []))
            and _is_deleted(revision.origin)
        ]
        kept = [revision for revision in missing if any(Path(revision.origin).is_relative_to(root) for root in away)]
        cause = say("library.maybe_unmounted")
        return [document for document in missing if document not in kept], [
            AddResult(source=document.source, status="skipped", cause=cause) for document in kept
        ]

    def _put_in_bin(self, gone: list[LiveRevision]) -> list[AddResult]:
        # An editor may save by deleting and renaming, and the folder itself may have gone meanwhile.
        gone = [revision for revision in gone if _is_deleted(revision.origin)]
        if not gone or not self.listing():
            return []
        with self._store.writing() as ledger:
            ledger.put_in_bin(revision.id for revision in gone)
        return [AddResult(source=old.source, status="removed", document_id=f"d{old.document}") for old in gone]


def _stamp(source: IncomingFile) -> _Stamp | None:
    assert isinstance(source.content, Path)
    with suppress(OSError):
        facts = source.content.stat()
        return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    return None


def _still_being_written(changed: list[IncomingFile], stamps: dict[str, _Stamp | None]) -> set[str]:
    ages = {file.origin: time.time() - max(stamp[1:]) / 1e9 for file in changed if (stamp := stamps[file.origin])}
    if not (fresh := [file for file in changed if ages.get(file.origin, SETTLE_SECONDS) < SETTLE_SECONDS]):
        return set()
    time.sleep(SETTLE_SECONDS - max(0, min(ages.values())))
    return {file.origin for file in fresh if _stamp(file) != stamps[file.origin]}


def _is_deleted(path: str) -> bool:
    """A file behind a folder that cannot be opened is not known to be."""
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
