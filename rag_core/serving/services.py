"""One library, one assistant and one set of background threads, however many people are connected."""

import atexit
import threading
from functools import cached_property

import rag_core
from rag_core.access.accounts import Accounts
from rag_core.access.tokens import Tokens
from rag_core.library.library import Library
from rag_core.settings import Settings

ANSWERS_AT_ONCE = threading.BoundedSemaphore(4)
"""One answer can use every core, so more would only hold more memory while they share them."""


class Services:
    def __init__(self, settings: Settings) -> None:
        self.library = Library(settings)
        self.accounts, self.tokens = Accounts(self.library), Tokens(self.library)
        self._making = threading.Lock()
        self.background = self.library.start_background(then=lambda: self.assistant.warm_up())

    @property
    def assistant(self) -> "rag_core.Assistant":
        """Made on first use, so that the first page paints without waiting for its imports."""
        with self._making:
            return self._assistant

    @cached_property
    def _assistant(self) -> "rag_core.Assistant":
        return rag_core.Assistant(self.library)


_running: list[Services] = []
_changing = threading.Lock()


def current() -> Services:
    """Made anew when a setting changes. The local models stay loaded."""
    settings = Settings()
    with _changing:
        if not _running or _running[0].library.settings.model_dump() != settings.model_dump():
            for former in _running:
                threading.Thread(target=former.background.stop).start()
            _running[:] = [Services(settings)]
        return _running[0]


@atexit.register
def stop() -> None:
    with _changing:
        while _running:
            _running.pop().background.stop()
