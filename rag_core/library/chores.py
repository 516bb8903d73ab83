"""What a running app's background threads do, each time round."""

import threading
from collections.abc import Callable
from functools import cache

from rag_core.library.embedding import fill_vectors
from rag_core.library.upkeep import finish_interrupted
from rag_core.library.uploads import Uploads
from rag_core.library.watching import Watching
from rag_core.models.embedder import Embedder
from rag_core.models.model_files import download_ahead
from rag_core.schemas import OnProgress
from rag_core.settings import Settings
from rag_core.storage.store import Store


class Chores:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        embedder: Embedder,
        uploads: Uploads,
        watching: Watching,
        when_caught_up: Callable[[], None] | None,
    ) -> None:
        self._store = store
        self._settings = settings
        self._embedder = embedder
        self._uploads = uploads
        self._watching = watching
        self._when_caught_up = when_caught_up
        self._outdated = cache(uploads.outdated)  # They are listed once at each start, and read a few at a time.

    def read_files(self, on_progress: OnProgress, stop: threading.Event) -> None:
        if self._store.database.is_read_only:
            return
        self._uploads.queue_some(self._outdated())
        self._uploads.work(on_progress, stop)
        self._watching.sync_watched(on_progress)
        finish_interrupted(self._store)  # This also erases what has been too long in the bin.

    def complete_vectors(self, on_progress: OnProgress, stop: threading.Event) -> None:
        """Downloads the models first. One that fails is reported after the work that does not need it."""
        settings = self._settings
        checker = [settings.checker] if settings.llm and settings.check_by == "local" else []
        failures = download_ahead([settings.reranker, settings.embedder, *checker], on_progress)
        if not self._store.database.is_read_only and settings.embedder not in failures:
            fill_vectors(self._store, self._embedder, on_progress, stop)
        if failures:
            raise failures.get(settings.embedder) or next(iter(failures.values()))
        if self._when_caught_up and not stop.is_set():
            _, passage_count = self._store.catalog.vector_counts()
            if passage_count:
                self._when_caught_up()
