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
"""A stamp holds a file's size, modification time and change time. The times are in nanoseconds."""


class FolderSync:
    def __init__(self, store: Store, settings: Settings, folder: Path) -> None:
        self._store = store
        self._settings = settings
        self._folder = folder
        self.path = sources.origin_of(folder)
        self._last_states: dict[str, object] = {}
        self._last_live_origins: set[str] = set()

    def run(self, on_progress: OnProgress) -> list[AddResult]:
        """Syncs the folder once, and returns what changed since the last run."""
        entries = Placing(self._store).placed(self.listing())
        files = [entry for entry in entries if isinstance(entry, IncomingFile)]
        stamps = {file.origin: _stamp(file) for file in files}
        decided = self._store.decisions.by_file()
        states = {origin: (stamp, decided.get(origin_hash(origin))) for origin, stamp in stamps.items()}
        erased = self._last_live_origins - self._live_origins()
        changed = [
            file for file in files if self._last_states.get(file.origin) != states[file.origin] or file.origin in erased
        ]
        busy = _still_being_written(changed, stamps)
        ready = [file for file in changed if file.origin not in busy]
        gone, unreachable = self._gone(files, decided)
        renames = Renames(self._store, self._settings, self.path, gone, set(stamps))
        renamed = renames.follow(ready)
        # A file that is still being written may turn out to be one of those that have gone.
        deleted = renames.still_gone(unread=[file for file in changed if file.origin in busy])
        read = self._read(ready, renamed, on_progress)
        is_first = not self._last_states
        self._last_live_origins = self._live_origins()
        self._last_states = {origin: None if origin in busy else state for origin, state in states.items()}
        waiting = [
            AddResult(source=file.name, status="skipped", cause=say("library.being_written"))
            for file in changed
            if file.origin in busy
        ]
        not_read = [
            entry for entry in entries if isinstance(entry, AddResult) and (is_first or entry.status == "failed")
        ]
        return [*read, *self._put_in_bin(deleted), *waiting, *unreachable, *not_read]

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

    def _live_origins(self) -> set[str]:
        return {revision.origin for revision in self._store.catalog.live_revisions()}

    def listing(self) -> list[IncomingFile | AddResult]:
        try:
            os.scandir(self._folder).close()
        except OSError as error:
            raise InputError(say("library.folder_unreadable", folder=self._folder, cause=cause_of(error))) from error
        return sources.from_paths([self._folder], self._settings.data)

    def left_out(self) -> dict[str, str]:
        """Returns the files that the sync does not follow, each with the reason."""
        decided = self._store.decisions.by_file()
        if not decided:
            return {}
        catalog = self._store.catalog
        causes = {
            file.name: why_left_out(catalog.live_revisions(origin=file.origin), decided[origin_hash(file.origin)])
            for file in self.listing()
            if isinstance(file, IncomingFile) and origin_hash(file.origin) in decided
        }
        return {name: cause for name, cause in causes.items() if cause}

    def _gone(
        self, files: Sequence[IncomingFile], decided: dict[str, list[SyncDecision]]
    ) -> tuple[list[LiveRevision], list[AddResult]]:
        """Returns the documents whose files were deleted, and results for those whose files may only be unreachable."""
        stored = self._store.folders.get(self.path)
        parents = {parent for file in files for parent in Path(file.origin).parents if parent.is_relative_to(self.path)}
        mounts = sorted({*stored.mounts, *(str(parent) for parent in parents if parent.is_mount())})
        updated = stored._replace(mounts=mounts)
        if updated not in self._store.folders.all():
            self._store.folders.put(updated)
        # If the folder or a mount point in it has no files at all, it may only be unmounted.
        empty_roots = [Path(root) for root in [self.path, *mounts] if Path(root) not in parents]
        here = {file.origin for file in files}
        missing = [
            revision
            for revision in self._store.catalog.live_revisions()
            if revision.origin.startswith(self.path.rstrip(os.sep) + os.sep)
            and revision.origin not in here
            and followers([revision], decided.get(origin_hash(revision.origin), []))
            and _is_deleted(revision.origin)
        ]
        unreachable = [
            revision for revision in missing if any(Path(revision.origin).is_relative_to(root) for root in empty_roots)
        ]
        deleted = [revision for revision in missing if revision not in unreachable]
        cause = say("library.maybe_unmounted")
        return deleted, [AddResult(source=revision.source, status="skipped", cause=cause) for revision in unreachable]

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
        stat_result = source.content.stat()
        return stat_result.st_size, stat_result.st_mtime_ns, stat_result.st_ctime_ns
    return None


def _still_being_written(changed: list[IncomingFile], stamps: dict[str, _Stamp | None]) -> set[str]:
    """Waits for recently changed files to settle, and returns the origins of those that changed again meanwhile."""
    ages: dict[str, float] = {}
    for file in changed:
        if stamp := stamps[file.origin]:
            _, modified_ns, changed_ns = stamp
            ages[file.origin] = time.time() - max(modified_ns, changed_ns) / 1e9
    fresh = [file for file in changed if ages.get(file.origin, SETTLE_SECONDS) < SETTLE_SECONDS]
    if not fresh:
        return set()
    time.sleep(SETTLE_SECONDS - max(0, min(ages.values())))
    return {file.origin for file in fresh if _stamp(file) != stamps[file.origin]}


def _is_deleted(path: str) -> bool:
    """Says whether a file is known to be deleted. One inside a folder that cannot be opened is not."""
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
