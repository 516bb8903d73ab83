"""The rows of the accounts, and of who may use which collection."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.storage.database import Database
from rag_core.storage.jobs import delete_jobs
from rag_core.storage.schema import accounts, cases, conversations, documents, folders, jobs, permissions, runs, tokens
from rag_core.text.normalising import fold

EVERYONE = "group:everyone"


class Account(NamedTuple):
    name: str
    password_hash: str
    is_admin: bool
    stamp: str
    private_collection: str = ""
    identity: str | None = None
    groups: Sequence[str] = ()
    claimed_groups: Sequence[str] = ()


class AccountRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Account]:
        with self._database.transaction() as connection:
            return {row.name: Account(*row) for row in connection.execute(select(accounts).order_by(accounts.c.name))}

    def named(self, typed: str) -> Account:
        if not (account := self.all().get(fold(typed.strip()))):
            raise InputError(say("access.no_such_account", name=typed))
        return account

    def add(self, account: Account) -> None:
        """The first account takes over the work that was saved before there was any sign-in."""
        with self._database.transaction(write=True) as connection:
            if connection.scalar(select(accounts.c.name).limit(1)) is None:
                for table in (conversations, cases, runs):
                    connection.execute(table.update().where(table.c.owner == "").values(owner=account.name))
            account = account._replace(private_collection=_unused(connection, f"~{account.name}"))
            connection.execute(insert(accounts).values(**account._asdict()))

    def change(self, name: str, **values: object) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(update(accounts).where(accounts.c.name == name).values(**values))

    def delete(self, account: Account) -> None:
        """With all that a later account of the same name must not find. What was closed to others stays closed."""
        name = account.name
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(accounts).where(accounts.c.name == name))
            for table in (conversations, cases, runs):
                connection.execute(delete(table).where(table.c.owner == name))
            connection.execute(update(permissions).where(permissions.c.who == name).values(level="none"))
            connection.execute(update(tokens).where(tokens.c.account == name).values(is_withdrawn=True))
            delete_jobs(connection, jobs.c.collection == account.private_collection)
            _permit(connection, account.private_collection, EVERYONE, "none")
        self._database.forget_deleted_text()

    def permissions(self) -> dict[str, dict[str, str]]:
        """By collection, then by account or group."""
        found: dict[str, dict[str, str]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(select(permissions).order_by(permissions.c.collection, permissions.c.who)):
                found.setdefault(row.collection, {})[row.who] = row.level
        return found

    def permit(self, collection: str, people: Iterable[str], level: str) -> None:
        with self._database.transaction(write=True) as connection:
            for who in people:
                _permit(connection, collection, who, level)


def _permit(connection: Connection, collection: str, who: str, level: str) -> None:
    connection.execute(delete(permissions).filter_by(collection=collection, who=who))
    connection.execute(insert(permissions).values(collection=collection, who=who, level=level))


def _unused(connection: Connection, name: str) -> str:
    """A collection that is there already must not become someone's own."""
    tables = (documents, jobs, folders, permissions)
    while any(connection.execute(select(each).filter_by(collection=name).limit(1)).first() for each in tables):
        name += "~"
    return name
