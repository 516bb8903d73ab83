"""Keeps the library in step with a folder, which it only ever reads.

It polls, since network shares send no events. A file whose size and time are unchanged is not opened again.
"""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rag_core.errors import InputError, UnreadableFileError, cause_of
from rag_core.library import sources
from rag_core.library.ingest import Ingest
from rag_core.library.sources import Source
from rag_core.library.sync_decisions import followers, why_left_out
from rag_core.library.upkeep import sweep
from rag_core.messages import say
from rag_core.schemas import AddResult, OnProgress
from rag_core.settings import Settings
from rag_core.storage.catalog import LiveRevision
from rag_core.storage.decisions import Decision, origin_hash
from rag_core.storage.originals import content_hash
from rag_core.storage.store import Store

SETTLE_SECONDS = 2.0
"""A file that changed more recently than this may still be being written."""

_Stamp = tuple[int, int, int]


class FolderSync:
    def __init__(self, store: Store, settings: Settings, folder: Path, collection: str | None) -> None:
        self._store, self._settings, self._folder = store, settings, folder
        self.path = sources.origin_of(folder)
        self.collection = collection or store.folders.get(self.path).collection
        self._seen: dict[str, object] = {}
        self._with_documents: set[str] = set()

    def run(self, on_progress: OnProgress) -> list[AddResult]:
        """What changed since the last run."""
        found = self._listing()
        files = [each for each in found if isinstance(each, Source)]
        stamps, decided = {source.origin: _stamp(source) for source in files}, self._store.decisions.by_file()
        states = {origin: (stamp, decided.get(origin_hash(origin))) for origin, stamp in stamps.items()}
        erased = self._with_documents - self._origins_here()
        changed = [
            each for each in files if self._seen.get(each.origin) != states[each.origin] or each.origin in erased
        ]
        busy = _still_being_written(changed, stamps)
        ready = [source for source in changed if source.origin not in busy]
        gone, kept = self._gone(files, decided)
        present = set(map(origin_hash, stamps))
        absent = [each for file in decided.keys() - present for each in decided[file] if each.folder == self.path]
        renamed = self._follow_renames(ready, gone, [each for each in absent if each.kind != "moved"])
        ingest = Ingest(self._store, self._settings, self.collection, {}, again=renamed, by="sync")
        results = ingest.run(ready, on_progress)
        results = [
            result.model_copy(update={"status": "renamed"}) if source.origin in renamed and not result.cause else result
            for source, result in zip(ready, results, strict=True)
        ]
        is_first, self._with_documents = not self._seen, self._origins_here()
        self._seen = {origin: None if origin in busy else state for origin, state in states.items()}
        waiting = [
            AddResult(source=each.name, status="skipped", cause=say("library.being_written"))
            for each in changed
            if each.origin in busy
        ]
        others = [each for each in found if isinstance(each, AddResult) and (is_first or each.status == "failed")]
        return [*results, *self._remove(gone), *waiting, *kept, *others]

    def _origins_here(self) -> set[str]:
        return {revision.origin for revision in self._store.catalog.live_revisions()}

    def _listing(self) -> list[Source | AddResult]:
        try:
            os.scandir(self._folder).close()
        except OSError as error:
            raise InputError(say("library.folder_unreadable", folder=self._folder, cause=cause_of(error))) from error
        return sources.from_paths([self._folder], self._settings.data)

    def left_out(self) -> dict[str, str]:
        """The files that it does not follow, each with the reason."""
        decided, catalog = self._store.decisions.by_file(), self._store.catalog
        causes = {
            each.name: why_left_out(catalog.live_revisions(origin=each.origin), decided[origin_hash(each.origin)])
            for each in (self._listing() if decided else ())
            if isinstance(each, Source) and origin_hash(each.origin) in decided
        }
        return {name: cause for name, cause in causes.items() if cause}

    def _gone(
        self, files: Sequence[Source], decided: dict[str, list[Decision]]
    ) -> tuple[list[LiveRevision], list[AddResult]]:
        """The documents whose files were deleted, and those whose files may only be out of reach."""
        stored = self._store.folders.get(self.path)
        parents = {parent for each in files for parent in Path(each.origin).parents if parent.is_relative_to(self.path)}
        mounts = sorted({*stored.mounts, *(str(parent) for parent in parents if parent.is_mount())})
        if (now := stored._replace(mounts=mounts, collection=self.collection)) not in self._store.folders.all():
            self._store.folders.put(now)
        away = [Path(root) for root in [self.path, *mounts] if Path(root) not in parents]
        here = {each.origin for each in files}
        missing = [
            revision
            for revision in self._store.catalog.live_revisions()
            if revision.origin.startswith(self.path.rstrip(os.sep) + os.sep)
            and revision.origin not in here
            and followers([revision], decided.get(origin_hash(revision.origin), []), self.collection)
            and _is_deleted(revision.origin)
        ]
        kept = [revision for revision in missing if any(Path(revision.origin).is_relative_to(root) for root in away)]
        cause = say("library.maybe_unmounted")
        return [each for each in missing if each not in kept], [
            AddResult(source=each.source, status="skipped", cause=cause) for each in kept
        ]

    def _follow_renames(self, ready: list[Source], gone: list[LiveRevision], left_out: list[Decision]) -> set[str]:
        """A new file with a missing one's content is that file. Its documents are taken out of `gone`."""
        renamed, catalog, decisions = set(), self._store.catalog, self._store.decisions
        for source in ready if gone or left_out else ():
            if catalog.live_revisions(origin=source.origin) or decisions.by_file(source.origin):
                continue
            with suppress(UnreadableFileError):
                digest = content_hash(source.read(self._settings.max_file_mb))
                former = [origin_hash(old.origin) for old in gone if old.content_hash == digest]
                former += [each.origin_hash or "" for each in left_out if each.content_hash == digest]
                if former:
                    same = [old for old in gone if origin_hash(old.origin) == former[0]]
                    documents = [old.document for old in same]
                    documents += [
                        e.document_id for e in left_out if e.origin_hash == former[0] and e.kind == "replaced"
                    ]
                    with self._store.writing() as ledger:
                        ledger.rename(former[0], source.origin, source.name, documents)
                    gone[:] = [old for old in gone if old not in same]
                    left_out = [each for each in left_out if each.origin_hash != former[0]]
                    renamed.add(source.origin)
        return renamed

    def _remove(self, gone: list[LiveRevision]) -> list[AddResult]:
        gone = [
            revision for revision in gone if _is_deleted(revision.origin)
        ]  # an editor may save by delete and rename
        if gone and self._listing():  # the folder itself may have gone meanwhile
            with self._store.writing() as ledger:
                ledger.mark_removed([revision.document for revision in gone], by_folder=True)
                sweep(self._store, replaced=False)
            return [AddResult(source=each.source, status="removed", document_id=f"d{each.document}") for each in gone]
        return []


def _stamp(source: Source) -> _Stamp | None:
    assert isinstance(source.content, Path)
    with suppress(OSError):
        facts = source.content.stat()
        return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    return None


def _still_being_written(changed: list[Source], stamps: dict[str, _Stamp | None]) -> set[str]:
    ages = {each.origin: time.time() - max(stamp[1:]) / 1e9 for each in changed if (stamp := stamps[each.origin])}
    if not (fresh := [each for each in changed if ages.get(each.origin, SETTLE_SECONDS) < SETTLE_SECONDS]):
        return set()
    time.sleep(SETTLE_SECONDS - max(0, min(ages.values())))
    return {each.origin for each in fresh if _stamp(each) != stamps[each.origin]}


def _is_deleted(path: str) -> bool:
    """A file behind a folder that cannot be opened is not known to be."""
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
