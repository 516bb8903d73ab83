"""The accounts' rows."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select

from rag_core.storage.database import Database
from rag_core.storage.tables import accounts, cases, conversations, runs


class Account(NamedTuple):
    name: str
    password_hash: str
    is_admin: bool
    stamp: str


class AccountRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Account]:
        with self._database.transaction() as connection:
            return {row.name: Account(*row) for row in connection.execute(select(accounts).order_by(accounts.c.name))}

    def put(self, account: Account) -> None:
        """The first account takes over the work that was saved before there was any sign-in."""
        with self._database.transaction(write=True) as connection:
            if connection.scalar(select(accounts.c.name).limit(1)) is None:
                for table in (conversations, cases, runs):
                    connection.execute(table.update().where(table.c.owner == "").values(owner=account.name))
            connection.execute(delete(accounts).where(accounts.c.name == account.name))
            connection.execute(insert(accounts).values(**account._asdict()))

    def delete(self, name: str) -> None:
        """With its saved work, which a later account of the same name must not find."""
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(accounts).where(accounts.c.name == name))
            for table in (conversations, cases, runs):
                connection.execute(delete(table).where(table.c.owner == name))
        self._database.forget_deleted_text()
