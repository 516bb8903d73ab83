"""The catalog in one file, with lock files beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Table, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from rag_core.errors import InputError, cause_of
from rag_core.storage.database import APP_IS_RUNNING, Database

CATALOG = "catalog.sqlite3"
_IN_USE = "serving.lock"


class Sqlite(Database):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._locks: dict[str, FileLock] = {}
        address = URL.create("sqlite", database=str(folder / CATALOG))
        engine = create_engine(address, max_overflow=-1, hide_parameters=True)
        event.listen(engine, "connect", _configure)
        super().__init__(engine, str(folder / CATALOG))

    def lock(self, name: str) -> AbstractContextManager[object]:
        return self._locks.setdefault(name, FileLock(self._folder / f"{name}.lock"))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with ExitStack() as stack:
            with suppress(Timeout):  # another app holds it
                stack.enter_context(FileLock(self._folder / _IN_USE, timeout=0))
            yield

    def out_of_use(self) -> AbstractContextManager[object]:
        return out_of_use(self._folder)

    def copy_to(self, folder: Path) -> None:
        """As of one moment, whatever is being written."""
        with (
            closing(sqlite3.connect(self.place, timeout=60)) as live,
            closing(sqlite3.connect(folder / CATALOG)) as copy,
        ):
            live.backup(copy)

    def problems(self) -> list[str]:
        with self.transaction() as connection:
            return [row[0] for row in connection.exec_driver_sql("PRAGMA integrity_check(5)") if row[0] != "ok"]

    def forget_deleted_text(self) -> None:
        """Deleted rows are overwritten in the file, but live on in the write-ahead log until it is emptied."""
        with self.engine.connect() as connection, suppress(DBAPIError):  # on a full disk, the next one does it
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def last_id(self, connection: Connection, table: Table) -> int:
        return connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name}) or 0

    def set_last_id(self, connection: Connection, table: Table, last: int) -> None:
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
        connection.execute(
            text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), {"name": table.name, "last": last}
        )

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            # A writer takes SQLite's lock at once: one that upgrades from reading fails instead of waiting.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def _cause(self, error: BaseException) -> str:
        return cause_of(error)

    def _upgrade(self) -> None:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # readers never wait for the writer
        super()._upgrade()


def out_of_use(folder: Path) -> AbstractContextManager[object]:
    """Also for a library too damaged to open."""
    try:
        return FileLock(folder / _IN_USE).acquire(timeout=0)
    except Timeout:
        raise InputError(APP_IS_RUNNING) from None


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions begin where `_begin` says, schema changes included
    for pragma in ("busy_timeout=60000", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
