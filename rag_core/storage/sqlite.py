"""Keeps the catalog in one SQLite file, with lock files beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Table, create_engine, text
from sqlalchemy.exc import DBAPIError

from rag_core.errors import InputError, StorageError, cause_of
from rag_core.messages import say
from rag_core.storage.database import APP_IS_RUNNING, WRITER, Database

CATALOG = "catalog.sqlite3"
_IN_USE = "serving.lock"


class Sqlite(Database):
    def __init__(self, folder: Path, *, has_files: bool = False) -> None:
        """With `has_files`, the catalog must exist already: a new one would know of no file and no account."""
        self._folder = folder
        self._has_files = has_files
        self._locks: dict[str, FileLock] = {}
        path = folder / CATALOG
        self.is_read_only = not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists())
        if not path.exists() and not has_files:
            self._create(path)
        # This is checked before SQLite opens the file, since SQLite would delete the log of an empty one.
        if not path.exists() or not path.stat().st_size:
            raise self._lost()
        engine = create_engine(
            URL.create("sqlite", database=str(path)), creator=self._connect, max_overflow=-1, hide_parameters=True
        )
        super().__init__(engine, str(path))

    def lock(self, name: str) -> FileLock:
        self._check_writable()
        return self._locks.setdefault(name, FileLock(self._folder / f"{name}.lock"))

    def is_held(self, name: str) -> bool:
        with suppress(Timeout), self.lock(name).acquire(timeout=0):
            return False
        return True

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with ExitStack() as stack:
            if not self.is_read_only:
                with suppress(Timeout):  # Another app holds the lock already.
                    stack.enter_context(FileLock(self._folder / _IN_USE, timeout=0))
            yield

    def out_of_use(self) -> AbstractContextManager[object]:
        return out_of_use(self._folder)

    def copy_to(self, folder: Path) -> None:
        """Copies the catalog as of one moment, even while it is being written."""
        with closing(self._connect()) as live, closing(sqlite3.connect(folder / CATALOG)) as copy:
            live.backup(copy)

    def problems(self) -> list[str]:
        with self.transaction() as connection:
            return [row[0] for row in connection.exec_driver_sql("PRAGMA integrity_check(5)") if row[0] != "ok"]

    def forget_deleted_text(self) -> None:
        """Empties the write-ahead log, in which deleted rows live on after they are overwritten in the file."""
        # On a full disk this fails, and a later call empties the log.
        with self.engine.connect() as connection, suppress(DBAPIError):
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
        if write:
            self._check_writable()
        with self.engine.begin() as connection:
            # A writer takes SQLite's lock at once: one that upgrades from reading fails instead of waiting.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def _cause(self, error: BaseException) -> str:
        return cause_of(error)

    def _upgrade(self) -> None:
        if self._has_files and self._version() is None:
            raise self._lost()
        super()._upgrade()

    def _create(self, path: Path) -> None:
        """Makes the file, and names it only once it has a header, so that an empty catalog is always a damaged one."""
        with self.lock(WRITER):
            if not path.exists():
                new = path.with_suffix(".new")
                try:
                    with closing(sqlite3.connect(new)) as connection:
                        connection.execute("PRAGMA journal_mode=WAL")  # Readers then never wait for the writer.
                except sqlite3.Error as error:
                    raise StorageError(say("storage.cannot_make", path=path, cause=cause_of(error))) from error
                new.replace(path)

    def _connect(self) -> sqlite3.Connection:
        address = (self._folder / CATALOG).absolute().as_uri() + "?mode=rw"
        if self.is_read_only:  # Reading a log needs its index file, which cannot be made in a read-only folder.
            has_log = (self._folder / f"{CATALOG}-wal").exists()
            address = address.removesuffix("mode=rw") + ("mode=ro" if has_log else "immutable=1")
        # Transactions begin where `_begin` says, schema changes included.
        connection = sqlite3.connect(address, timeout=60, isolation_level=None, check_same_thread=False, uri=True)
        for pragma in ("foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _check_writable(self) -> None:
        if self.is_read_only:
            raise StorageError(say("storage.read_only", folder=self._folder))

    def _lost(self) -> StorageError:
        key = "storage.catalog_empty" if (self._folder / CATALOG).exists() else "storage.catalog_missing"
        return StorageError(say(key, folder=self._folder, name=CATALOG))


def out_of_use(folder: Path) -> AbstractContextManager[object]:
    """Takes the lock that a restore holds. It opens no catalog, so it works for a library too damaged to open."""
    try:
        return FileLock(folder / _IN_USE).acquire(timeout=0)
    except Timeout:
        raise InputError(APP_IS_RUNNING) from None
