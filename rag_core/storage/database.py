"""Defines what the catalog needs from SQLite or PostgreSQL: transactions, locks and migrations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, inspect, text
from sqlalchemy.exc import DBAPIError

from rag_core.errors import StorageError
from rag_core.messages import say

_MIGRATIONS = Path(__file__).with_name("migrations")
_KNOWN = sorted(path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))

WRITER = "writer"
APP_IS_RUNNING = say("storage.app_is_running")


class Database(ABC):
    is_read_only = False

    def __init__(self, engine: Engine, place: str) -> None:
        self.engine = engine
        self.place = place
        """The database's location as messages show it, without any password."""
        if self._version() != _KNOWN[-1]:
            with self.lock(WRITER):
                self._upgrade()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """Opens a transaction that sees the catalog as of one moment. Transactions that write take turns."""
        with self._naming_failures(), self._begin(write=write) as connection:
            yield connection

    @abstractmethod
    def lock(self, name: str) -> AbstractContextManager[object]:
        """Returns a lock that holds across threads and processes.

        It is freed if its holder dies, and the thread that holds it may take it again.
        """

    @abstractmethod
    def is_held(self, name: str) -> bool:
        """Says whether another thread or process holds the lock at this moment."""

    @abstractmethod
    def in_use(self) -> AbstractContextManager[object]:
        """Returns the lock that a running app holds, which keeps a restore from changing the library under it."""

    @abstractmethod
    def out_of_use(self) -> AbstractContextManager[object]:
        """Returns the lock that a restore holds. Raises `InputError` if an app is running."""

    @abstractmethod
    def problems(self) -> list[str]: ...

    @abstractmethod
    def forget_deleted_text(self) -> None: ...

    @abstractmethod
    def last_id(self, connection: Connection, table: Table) -> int:
        """Returns the highest id that the table has ever given out, whether or not its row is still there."""

    @abstractmethod
    def set_last_id(self, connection: Connection, table: Table, last: int) -> None: ...

    @abstractmethod
    def _begin(self, *, write: bool) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _cause(self, error: BaseException) -> str: ...

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._failure(error.orig or error) from error

    def _failure(self, error: BaseException) -> StorageError:
        return StorageError(say("storage.catalog_failed", place=self.place, cause=self._cause(error)))

    def _version(self) -> str | None:
        with self.transaction() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version is not None and version not in _KNOWN:
            self.engine.dispose()
            raise StorageError(say("storage.too_new", place=self.place))
        return version

    def _upgrade(self) -> None:
        from alembic import command, config

        with self.transaction(write=True) as connection:
            options = config.Config(attributes={"connection": connection})
            options.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(options, "head")
