"""The folders that a library follows, and what went wrong in each."""

import threading
from pathlib import Path

from rag_core.errors import InputError
from rag_core.library.sources import origin_of
from rag_core.library.sync import FolderSync
from rag_core.library.sync_decisions import LEFT_OUT
from rag_core.schemas import AddResult, OnProgress
from rag_core.settings import Settings
from rag_core.storage.store import Store


class Watching:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._syncs: dict[tuple[str, str | None], FolderSync] = {}
        self._troubles: dict[str, dict[str, str]] = {}
        self._lock = threading.Lock()

    def sync(self, folder: Path, collection: str | None, on_progress: OnProgress) -> list[AddResult]:
        with self._lock:
            fresh = FolderSync(self._store, self._settings, folder, collection)
            return self._syncs.setdefault((fresh.path, fresh.collection), fresh).run(on_progress)

    def set_watched(self, folder: Path, is_watched: bool, collection: str | None = None) -> None:
        stored = self._store.folders.get(origin_of(folder))
        self._store.folders.put(stored._replace(is_watched=is_watched, collection=collection or stored.collection))

    def left_out(self, folder: Path) -> dict[str, str]:
        return FolderSync(self._store, self._settings, folder, None).left_out()

    def status(self) -> dict[str, list[str]]:
        watched = (folder.path for folder in self._store.folders.all() if folder.is_watched)
        return {path: list(self._troubles.get(path, {}).values()) for path in watched}

    def sync_watched(self, on_progress: OnProgress) -> None:
        """A file's trouble is reported once, so it is remembered until the file changes or goes."""
        for path in self.status():
            troubles = {
                name: cause
                for name, cause in self._troubles.get(path, {}).items()
                if name and Path(path, name).exists()
            }
            try:
                for result in self.sync(Path(path), None, on_progress):
                    troubles.pop(result.source, None)
                    is_trouble = result.cause and result.cause not in LEFT_OUT.values()
                    troubles |= {result.source: f"{result.source}: {result.cause}."} if is_trouble else {}
            except InputError as error:
                troubles[""] = str(error)
            self._troubles[path] = troubles
