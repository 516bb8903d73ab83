"""Keeps the catalog in PostgreSQL, whose advisory locks take the place of the lock files."""

import ssl
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from rag_core.errors import InputError, SettingsError, StorageError, cause_of
from rag_core.extras import needs_extra
from rag_core.messages import say
from rag_core.storage.database import APP_IS_RUNNING, WRITER, Database

_SILENCE_SECONDS = 120
_POLL_SECONDS = 0.05


class _Held(threading.local):
    def __init__(self) -> None:
        self.connections: dict[str, Connection] = {}


class Postgres(Database):
    def __init__(self, address: str) -> None:
        self._held = _Held()
        try:
            url = make_url(address).set(drivername="postgresql+pg8000")
        except (ArgumentError, ValueError):
            raise SettingsError(
                say("settings.not_valid", name="FOOTNOTE_DATABASE_URL", cause=say("settings.database_form"))
            ) from None
        engine = _engine(url)
        place = f"postgresql://{url.host or 'localhost'}:{url.port or 5432}/{url.database or ''}"
        super().__init__(engine, place)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        if name in self._held.connections:
            yield
            return
        with self._session() as connection:
            # The lock is polled for, since a long wait for a reply looks like a server that has gone.
            while not self._ask(connection, func.pg_try_advisory_lock(_key(name))):
                time.sleep(_POLL_SECONDS)
            self._held.connections[name] = connection
            try:
                yield
            finally:
                del self._held.connections[name]

    def is_held(self, name: str) -> bool:
        with self._session() as connection:
            return not self._ask(connection, func.pg_try_advisory_lock(_key(name)))

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with self._session() as connection:
            if not self._ask(connection, func.pg_try_advisory_lock_shared(_key("serving"))):
                raise StorageError(say("storage.being_restored"))
            yield

    @contextmanager
    def out_of_use(self) -> Iterator[None]:
        with self._session() as connection:
            if not self._ask(connection, func.pg_try_advisory_lock(_key("serving"))):
                raise InputError(APP_IS_RUNNING)
            yield

    def problems(self) -> list[str]:
        """Reports nothing, since the server checks its own pages as it reads them."""
        return []

    def forget_deleted_text(self) -> None:
        """Does nothing, since only the server's administrator controls its vacuum, log and backups."""

    def last_id(self, connection: Connection, table: Table) -> int:
        query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
        return connection.scalar(query, {"name": table.name}) or 0

    def set_last_id(self, connection: Connection, table: Table, last: int) -> None:
        """Only moves the sequence forward. It is outside any transaction, so this must be safe after a rollback."""
        if last > self.last_id(connection, table):
            query = text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)")
            connection.execute(query, {"name": table.name, "last": last})

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Connection]:
        """Writes through the connection that holds the writer's lock, so a writer that lost it changes nothing."""
        with ExitStack() as stack:
            connection = self._held.connections.get(WRITER) if write else None
            connection = connection or stack.enter_context(self.engine.connect())
            if connection.invalidated:
                raise self._failure(ConnectionError(say("storage.lock_lost")))
            with connection.begin():
                if write:
                    connection.execute(select(func.pg_advisory_xact_lock(_key("transaction"))))
                else:
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                yield connection

    @contextmanager
    def _session(self) -> Iterator[Connection]:
        with self._naming_failures():
            connection = self.engine.connect()
        try:
            yield connection
        finally:
            with suppress(StorageError):  # A lost connection holds no locks.
                if not connection.invalidated:
                    self._ask(connection, func.pg_advisory_unlock_all())
            connection.close()

    def _ask(self, connection: Connection, function: Any) -> Any:
        with self._naming_failures(), connection.begin():
            return connection.scalar(select(function))

    def _cause(self, error: BaseException) -> str:
        if reply := _servers_reply(error):
            return str(reply.get("M"))
        return say("storage.unreachable", cause=cause_of(error.__cause__ or error))


def _engine(url: URL) -> Engine:
    options = {name: str(value) for name, value in url.query.items()}
    arguments = {"ssl_context": _encryption(options), "timeout": _SILENCE_SECONDS, "application_name": "footnote"}
    if unknown := options.keys() - {"sslmode", "sslrootcert"}:
        raise SettingsError(say("settings.database_option", name=min(unknown)))
    try:
        engine = create_engine(
            url.set(query={}), connect_args=arguments, pool_pre_ping=True, max_overflow=-1, hide_parameters=True
        )
    except ImportError as error:
        raise SettingsError(needs_extra("cluster", "FOOTNOTE_DATABASE_URL")) from error
    event.listen(engine, "handle_error", _on_error)
    event.listen(engine, "before_cursor_execute", _tolerant, retval=True)
    engine.dialect.do_close = _close  # type: ignore[method-assign]
    return engine


def _close(dbapi_connection: Any) -> None:
    """Closes a connection quietly. The driver's goodbye fails on a lost one, and the pool would print a traceback."""
    with suppress(Exception):
        dbapi_connection.close()


def _tolerant(_: object, __: object, statement: str, values: Any, *___: object) -> tuple[str, Any]:
    """Adjusts a statement and its values so that a NUL, or an integer past 32 bits, does not make it fail.

    An id from an address bar may be either. It must simply find nothing, as it does in SQLite.
    """

    def mended(value: Any) -> Any:
        nonlocal statement
        if isinstance(value, list | tuple):
            return type(value)(map(mended, value))
        if isinstance(value, int) and value.bit_length() > 31:
            statement = statement.replace("::INTEGER", "::BIGINT")
        return value.replace("\x00", "\ufffd") if isinstance(value, str) else value

    values = mended(values)
    return statement, values


def _on_error(context: Any) -> BaseException | None:
    """Marks socket errors and fatal server errors as disconnections, and wraps socket errors as database errors.

    The driver lets some errors of its socket through as they are, and reports few of the rest as a disconnection.
    """
    error = context.original_exception
    if isinstance(error, OSError) or _servers_reply(error).get("V") in ("FATAL", "PANIC"):
        context.is_disconnect = True
    return DBAPIError(None, None, error) if isinstance(error, OSError) else None


def _servers_reply(error: BaseException) -> dict[str, str]:
    return error.args[0] if error.args and isinstance(error.args[0], dict) else {}


def _encryption(options: dict[str, str]) -> ssl.SSLContext | bool | None:
    """Turns `sslmode` and `sslrootcert` into the driver's `ssl_context`, reading them as libpq does.

    With a root certificate, `require` verifies the server. The root `system` stands for the machine's own certificates.
    """
    root = options.get("sslrootcert")
    mode = options.get("sslmode", "verify-full" if root == "system" else "prefer")
    if root and mode == "require":
        mode = "verify-ca"
    if root == "system" and mode != "verify-full":
        raise SettingsError(say("settings.system_root"))
    unverified = {"disable": False, "allow": None, "prefer": None, "require": True}
    if mode in unverified:
        return unverified[mode]
    if mode not in ("verify-ca", "verify-full"):
        raise SettingsError(say("settings.ssl_mode", mode=mode))
    try:
        context = ssl.create_default_context(cafile=None if root == "system" else root)
    except OSError as error:
        raise SettingsError(say("settings.root_unreadable", cause=cause_of(error))) from error
    context.check_hostname = mode == "verify-full"
    return context


def _key(name: str) -> int:
    return zlib.crc32(f"footnote {name}".encode()) >> 1
