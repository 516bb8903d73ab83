"""Stores the few values that every replica of a library must have in common."""

from sqlalchemy import delete, insert, select

from rag_core.storage.database import Database
from rag_core.storage.schema import agreed


class SharedValues:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> str | None:
        with self._database.transaction() as connection:
            value: str | None = connection.scalar(select(agreed.c.value).where(agreed.c.name == name))
        return value

    def propose(self, name: str, value: str, *, is_replacing: bool = False) -> str:
        """Stores the value unless another replica stored one first, and returns the value that stands."""
        with self._database.transaction(write=True) as connection:
            if is_replacing:
                connection.execute(delete(agreed).where(agreed.c.name == name))
            elif standing := connection.scalar(select(agreed.c.value).where(agreed.c.name == name)):
                return str(standing)
            connection.execute(insert(agreed).values(name=name, value=value))
        return value
