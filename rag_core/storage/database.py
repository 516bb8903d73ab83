"""Opens the catalog's database, brings it up to date, and hands out transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from rag_core.errors import StorageError, cause_of

_MIGRATIONS = Path(__file__).with_name("migrations")
_KNOWN = sorted(path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


class Database:
    def __init__(self, path: Path, writer_lock: AbstractContextManager[object]) -> None:
        self.path = path
        self.engine = create_engine(URL.create("sqlite", database=str(path)), max_overflow=-1, hide_parameters=True)
        event.listen(self.engine, "connect", _configure)
        if self._version() != _KNOWN[-1]:
            with writer_lock:
                self._upgrade()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                # A writer takes SQLite's lock at once: one that upgrades from reading fails instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except DBAPIError as error:
            raise StorageError(f"The catalog at {self.path} failed: {cause_of(error.orig or error)}.") from error

    def copy_to(self, path: Path) -> None:
        """As of one moment, whatever is being written."""
        with closing(sqlite3.connect(self.path, timeout=60)) as live, closing(sqlite3.connect(path)) as copy:
            live.backup(copy)

    def problems(self) -> list[str]:
        with self.transaction() as connection:
            return [row[0] for row in connection.exec_driver_sql("PRAGMA integrity_check(5)") if row[0] != "ok"]

    def forget_deleted_text(self) -> None:
        """Deleted rows are overwritten in the file, but live on in the write-ahead log until it is emptied."""
        with self.engine.connect() as connection, suppress(DBAPIError):  # on a full disk, the next one does it
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _version(self) -> str | None:
        with self.transaction() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version is not None and version not in _KNOWN:
            self.engine.dispose()
            raise StorageError(f"The library in {self.path.parent} is from a newer Footnote. Upgrade to open it.")
        return version

    def _upgrade(self) -> None:
        from alembic import command, config

        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")  # readers never wait for the writer
        with self.transaction(write=True) as connection:
            options = config.Config(attributes={"connection": connection})
            options.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(options, "head")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions begin where `transaction` says, schema changes included
    for pragma in ("busy_timeout=60000", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
