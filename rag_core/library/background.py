"""A thread that keeps a running app's vectors complete, whichever process added the documents."""

import logging
import threading
from collections.abc import Callable

from rag_core.errors import FootnoteError, cause_of
from rag_core.schemas import OnProgress, Progress

_POLL_SECONDS = 5
_RETRY_SECONDS = 60
logger = logging.getLogger(__name__)


class Background:
    """Runs `work` every few seconds. `progress` and `error` say how it stands."""

    def __init__(self, work: Callable[[OnProgress, threading.Event], None]) -> None:
        self.progress: Progress | None = None
        self.error: str | None = None
        self._work = work
        self._wake, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="footnote-background", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        """Returns once the batch in hand is stored."""
        self._stop.set()
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        while not self._stop.is_set():
            self._wake.clear()
            try:
                self._work(self._report, self._stop)
                self.error = None
            except FootnoteError as error:
                self.error = str(error)
            except Exception as error:  # the thread must outlive any one failure
                logger.exception("Background work failed")
                self.error = f"Background work failed: {cause_of(error)}."
            self.progress = None
            self._wake.wait(_RETRY_SECONDS if self.error else _POLL_SECONDS)

    def _report(self, progress: Progress) -> None:
        self.progress = progress
