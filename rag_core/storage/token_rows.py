"""The rows of the API's tokens."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from rag_core.storage.database import Database
from rag_core.storage.schema import tokens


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
        """Those that have not expired."""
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
