"""Lists the collections, and stores who may use each."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select, union

from rag_core.storage.database import Database
from rag_core.storage.schema import COLLECTION_COLUMNS, accounts, permissions
from rag_core.text.normalising import fold

EVERYONE = "group:everyone"


class CollectionRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> set[str]:
        with self._database.transaction() as connection:
            return collections_in_use(connection)

    def claim(self, collection: str, account: str) -> bool:
        """Gives a new collection to the account that made it. Returns False if the name is in use, ignoring case."""
        with self._database.transaction(write=True) as connection:
            if fold(collection) in map(fold, collections_in_use(connection)):
                return False
            permit(connection, collection, account, "write")
        return True

    def grants(self) -> dict[str, dict[str, str]]:
        """Returns the level of each grant, by collection and then by account or group."""
        levels: dict[str, dict[str, str]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(select(permissions).order_by(permissions.c.collection, permissions.c.who)):
                levels.setdefault(row.collection, {})[row.who] = row.level
        return levels

    def opened_by_upgrade(self) -> list[str]:
        query = select(permissions.c.collection).where(permissions.c.by_upgrade).order_by(permissions.c.collection)
        with self._database.transaction() as connection:
            return list(connection.scalars(query))

    def permit(self, collection: str, people: Iterable[str], level: str) -> None:
        """Grants the level to these people. This replaces any grant to everyone that an upgrade made."""
        with self._database.transaction(write=True) as connection:
            connection.execute(delete(permissions).filter_by(collection=collection, by_upgrade=True))
            for who in people:
                permit(connection, collection, who, level)


def collections_in_use(connection: Connection) -> set[str]:
    """Returns the collections' names. An empty one counts if anything names it, such as a grant or a watched folder."""
    named = union(*(select(column) for column in [*COLLECTION_COLUMNS, accounts.c.private_collection]))
    return {name for name in connection.scalars(named) if name}


def permit(connection: Connection, collection: str, who: str, level: str) -> None:
    connection.execute(delete(permissions).filter_by(collection=collection, who=who))
    connection.execute(insert(permissions).values(collection=collection, who=who, level=level))
