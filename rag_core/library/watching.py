"""The folders that a library follows, and what went wrong in each."""

import threading
from pathlib import Path, PurePath

from rag_core.errors import InputError
from rag_core.library.placing import Placing
from rag_core.library.sources import origin_of
from rag_core.library.sync import FolderSync
from rag_core.library.sync_decisions import LEFT_OUT
from rag_core.messages import say
from rag_core.schemas import AddResult, OnProgress
from rag_core.settings import Settings
from rag_core.storage.decisions import origin_hash
from rag_core.storage.store import Store


class Watching:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._syncs: dict[str, FolderSync] = {}
        self._troubles: dict[str, dict[str, str]] = {}
        """This holds each folder's problems by file name. A problem with the whole folder is under the empty name."""
        self._lock = threading.Lock()

    def sync(self, folder: Path, collection: str | None, on_progress: OnProgress) -> list[AddResult]:
        with self._lock:
            fresh = FolderSync(self._store, self._settings, folder)
            if collection or not self._store.folders.get(fresh.path).is_synced:
                fresh.listing()  # This raises if the folder cannot be read, before anything is changed.
                self._follow(fresh.path, collection)
            return self._syncs.setdefault(fresh.path, fresh).run(on_progress)

    def watch(self, folder: Path, collection: str | None) -> None:
        path = origin_of(folder)
        self._follow(path, collection)
        self._store.folders.put(self._store.folders.get(path)._replace(is_watched=True))

    def unwatch(self, folder: Path) -> None:
        stored = self._store.folders.get(origin_of(folder))
        if stored.is_watched:
            self._store.folders.put(stored._replace(is_watched=False))

    def remember(self, folder: Path, collection: str | None) -> None:
        """Notes that a folder was added, so that its later files go where these did."""
        stored = self._store.folders.get(origin_of(folder))
        if collection and not stored.is_synced:
            self._store.folders.put(stored._replace(collection=collection))

    def collection_of(self, folder: Path) -> str:
        return Placing(self._store).collection_of_folder(origin_of(folder))

    def left_out(self, folder: Path) -> dict[str, str]:
        return FolderSync(self._store, self._settings, folder).left_out()

    def status(self) -> dict[str, list[str]]:
        watched = (folder.path for folder in self._store.folders.all() if folder.is_watched)
        return {path: list(self._troubles.get(path, {}).values()) for path in watched}

    def sync_watched(self, on_progress: OnProgress) -> None:
        """Syncs every watched folder. A sync reports a problem once, so it is kept until the file changes or goes."""
        for path in self.status():
            troubles = {
                name: cause
                for name, cause in self._troubles.get(path, {}).items()
                if name and Path(path, name).exists()
            }
            try:
                for result in self.sync(Path(path), None, on_progress):
                    troubles.pop(result.source, None)
                    if result.cause and result.cause not in LEFT_OUT.values():
                        troubles[result.source] = say("library.file_trouble", source=result.source, cause=result.cause)
            except InputError as error:
                troubles[""] = str(error)
            self._troubles[path] = troubles

    def _follow(self, path: str, collection: str | None) -> None:
        """Marks a folder as synced.

        If it is given another collection, its documents go along, apart from those that people moved.
        """
        with self._store.writing() as ledger:
            former = Placing(self._store).collection_of_folder(path)
            stored = self._store.folders.get(path)
            self._store.folders.put(stored._replace(is_synced=True))
            if collection and collection != stored.collection:
                ledger.move_folder(path, collection, self._documents_to_move(path, former, collection))

    def _documents_to_move(self, path: str, former: str, collection: str) -> list[int]:
        catalog = self._store.catalog
        decided = self._store.decisions.by_file()
        documents = [*catalog.live_revisions(), *catalog.binned_revisions()]
        there_already = {document.origin for document in documents if document.collection == collection}
        return [
            document.document
            for document in documents
            if document.collection == former
            and PurePath(document.origin).is_relative_to(path)
            and document.origin not in there_already
            and not any(decision.kind == "moved" for decision in decided.get(origin_hash(document.origin), []))
        ]
