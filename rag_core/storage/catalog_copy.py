"""Copies a whole catalog from one kind of database to another."""

import secrets

from sqlalchemy import delete, insert, select, update

from rag_core.storage.database import Database
from rag_core.storage.schema import (
    OWNED_TABLES,
    accounts,
    agreed,
    changes,
    documents,
    folders,
    jobs,
    metadata,
)

_COPIED = [table for table in metadata.sorted_tables if table not in (agreed, changes)]
_ROWS_AT_ONCE = 2000

USERS_TABLES = (documents, jobs, accounts, folders, *OWNED_TABLES)
"""A catalog with no row in any of these is no loss."""


def holds_anything(database: Database) -> bool:
    with database.transaction() as connection:
        return any(connection.execute(select(table).limit(1)).first() for table in USERS_TABLES)


def copy_catalog(source: Database, target: Database) -> None:
    """In place of what the target held, in one transaction. Ids that were used stay used: old answers name them."""
    with source.transaction() as reading, target.transaction(write=True) as writing:
        for table in reversed(_COPIED):
            writing.execute(delete(table))
        for table in _COPIED:
            query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in reading.execute(query).mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in rows])
            if table.dialect_options["sqlite"]["autoincrement"]:
                target.set_last_id(writing, table, source.last_id(reading, table))
        writing.execute(update(changes).values(stamp=secrets.token_hex(8)))
