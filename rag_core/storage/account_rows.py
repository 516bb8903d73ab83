"""Stores accounts and tokens, and hands over or deletes a person's work when their account is added or deleted."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from rag_core.errors import InputError
from rag_core.messages import say
from rag_core.storage.collection_rows import EVERYONE, collections_in_use, permit
from rag_core.storage.database import Database
from rag_core.storage.jobs import delete_jobs
from rag_core.storage.schema import OWNED_TABLES, accounts, folders, jobs, permissions, tokens
from rag_core.text.normalising import fold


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
        with self._database.transaction(write=True) as connection:
            if account.is_admin:
                _inherit_if_first(connection, account.name)
            # An existing collection must not become someone's private one.
            taken = set(map(fold, collections_in_use(connection)))
            private_name = f"~{account.name}"
            while private_name in taken:
                private_name += "~"
            connection.execute(insert(accounts).values(**account._replace(private_collection=private_name)._asdict()))

    def change(self, name: str, **values: object) -> None:
        with self._database.transaction(write=True) as connection:
            if values.get("is_admin"):
                _inherit_if_first(connection, name)
            connection.execute(update(accounts).where(accounts.c.name == name).values(**values))

    def delete(self, account: Account) -> None:
        """Deletes the account, and everything that a later account of the same name must not find."""
        name, private_collection = account.name, account.private_collection
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(accounts).where(accounts.c.name == name))
            for table in OWNED_TABLES:
                connection.execute(delete(table).where(table.c.owner == name))
            connection.execute(update(permissions).where(permissions.c.who == name).values(level="none"))
            connection.execute(update(tokens).where(tokens.c.account == name).values(is_withdrawn=True))
            connection.execute(delete(folders).where(folders.c.collection == private_collection))
            delete_jobs(connection, jobs.c.collection == private_collection)
            # This row keeps the collection's name from being used again.
            permit(connection, private_collection, EVERYONE, "none")
        self._database.forget_deleted_text()


def hand_over_unowned_work(connection: Connection, name: str) -> None:
    for table in OWNED_TABLES:
        connection.execute(update(table).where(table.c.owner == "").values(owner=name))


def _inherit_if_first(connection: Connection, name: str) -> None:
    """Gives the first administrator the saved work and the collections from before there was sign-in."""
    if connection.scalar(select(accounts.c.name).where(accounts.c.is_admin).limit(1)):
        return
    hand_over_unowned_work(connection, name)
    claimed = {*connection.scalars(select(permissions.c.collection))}
    claimed |= {*connection.scalars(select(accounts.c.private_collection))}
    for collection in collections_in_use(connection) - claimed:
        permit(connection, collection, name, "write")


class TokenRecord(NamedTuple):
    id: str
    name: str
    account: str | None
    scope: str
    collections: Sequence[str] | None
    expires: float
    last_used: float | None = None
    is_withdrawn: bool = False


class TokenRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, only: str | None = None) -> list[TokenRecord]:
        """Returns the tokens that have not expired. `only` narrows them to the one with that id."""
        query = select(tokens).where(tokens.c.expires > time.time()).order_by(tokens.c.name, tokens.c.expires)
        with self._database.transaction() as connection:
            return [TokenRecord(*row) for row in connection.execute(query.filter_by(id=only) if only else query)]

    def add(self, record: TokenRecord) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(tokens).where(tokens.c.expires <= time.time()))
            connection.execute(insert(tokens).values(**record._asdict()))

    def note_use(self, token_id: str) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(update(tokens).filter_by(id=token_id).values(last_used=time.time()))

    def withdraw(self, only: str | None = None) -> None:
        query = update(tokens).values(is_withdrawn=True)
        with self._database.transaction(write=True) as connection:
            connection.execute(query.filter_by(id=only) if only else query)
