"""One library, one assistant and one set of background threads, however many people are connected."""

import atexit
import threading
from functools import cached_property

import rag_core
from rag_core.library.library import Library
from rag_core.library.rights import EVERYTHING, Rights
from rag_core.messages import say
from rag_core.schemas import Progress
from rag_core.server import erasures
from rag_core.server.access.accounts import Accounts
from rag_core.server.access.permissions import EVERYONE, Permissions
from rag_core.server.access.tokens import Tokens
from rag_core.settings import Settings

ANSWERS_AT_ONCE = threading.BoundedSemaphore(4)
"""One answer can use every core, so more would only hold more memory while they share them."""


class Services:
    def __init__(self, settings: Settings) -> None:
        self.library = Library(settings)
        self.accounts, self.tokens = Accounts(self.library), Tokens(self.library)
        self.permissions = Permissions(self.library)
        self._making = threading.Lock()
        self.background = self.library.start_background(then=lambda: self.assistant.warm_up())

    @property
    def assistant(self) -> "rag_core.Assistant":
        """The assistant is made on first use, so that the first page paints without waiting for its imports."""
        with self._making:
            return self._assistant

    def visit_by(self, account: str) -> "Visit":
        return Visit(self, self.permissions.rights_of(account))

    @cached_property
    def _assistant(self) -> "rag_core.Assistant":
        return rag_core.Assistant(self.library)


class Visit:
    """The services as one person or token has them. The pages and the API's routes get nothing else."""

    def __init__(self, services: Services, rights: Rights) -> None:
        self._services = services
        self.library = services.library.seen_by(rights)

    @property
    def rights(self) -> Rights:
        return self.library.rights

    @property
    def assistant(self) -> "rag_core.Assistant":
        return self._services.assistant.seen_by(self.rights)

    @property
    def permissions(self) -> Permissions:
        self.rights.check_admin()
        return self._services.permissions

    @property
    def tokens(self) -> Tokens:
        self.rights.check_admin()
        return self._services.tokens

    @property
    def progress(self) -> Progress | None:
        """Background work is shared by everyone, so where there are accounts it is shown without names or counts."""
        progress = self._services.background.progress
        if progress is None or self.rights == EVERYTHING or progress.stage == "downloading":
            return progress
        return Progress(stage=progress.stage, done=0, total=0)

    def is_open_to_all(self, collection: str) -> bool:
        collection = self.library.access.spelt(collection)
        grants = self._services.permissions.of(collection)
        return self.rights.may_read(collection) and collection != self.rights.private_collection and EVERYONE in grants

    def background_error(self, *, in_reading: bool = False) -> str | None:
        error = self._services.background.error_in_reading if in_reading else self._services.background.error
        return error if self.rights.is_admin or not error else say("library.ask_an_administrator")

    def wake(self) -> None:
        self._services.background.wake()


_running: list[Services] = []
_changing = threading.Lock()


def current() -> Services:
    """Returns the running services, which are made anew when a setting changes. The local models stay loaded."""
    settings = Settings()
    with _changing:
        if not _running or _running[0].library.settings.model_dump() != settings.model_dump():
            for former in _running:
                threading.Thread(target=former.background.stop).start()
            _running[:] = [Services(settings)]
        return _running[0]


@atexit.register
def stop() -> None:
    erasures.finish_all()
    with _changing:
        while _running:
            _running.pop().background.stop()
