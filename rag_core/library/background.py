"""The threads that read a running app's uploads and keep its vectors complete."""

import logging
import threading
from collections.abc import Callable

from rag_core.errors import FootnoteError, cause_of
from rag_core.messages import say
from rag_core.schemas import OnProgress, Progress

_POLL_SECONDS = 3
_RETRY_SECONDS = 60
logger = logging.getLogger(__name__)

Work = Callable[[OnProgress, threading.Event], None]


class Background:
    """Runs each piece of work every few seconds, in a thread of its own. `progress` and `error` report on them."""

    def __init__(self, *works: Work) -> None:
        self._workers = [_Worker(work) for work in works]

    @property
    def progress(self) -> Progress | None:
        return next(filter(None, (worker.progress for worker in self._workers)), None)

    @property
    def error(self) -> str | None:
        return next(filter(None, (worker.error for worker in self._workers)), None)

    @property
    def error_in_reading(self) -> str | None:
        """The error, if any, of the first piece of work, which is the one that reads files."""
        return self._workers[0].error

    def wake(self) -> None:
        for worker in self._workers:
            worker.wake()

    def stop(self) -> None:
        """Stops the threads, and waits until they have stored the batches that they are working on."""
        for worker in self._workers:
            worker.stop()


class _Worker:
    def __init__(self, work: Work) -> None:
        self.progress: Progress | None = None
        self.error: str | None = None
        self._work = work
        self._wake = threading.Event()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="footnote-background", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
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
                self.error = say("library.background_failed", cause=cause_of(error))
            self.progress = None
            self._wake.wait(_RETRY_SECONDS if self.error else _POLL_SECONDS)

    def _report(self, progress: Progress) -> None:
        self.progress = progress
