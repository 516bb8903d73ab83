"""Copies a whole catalog, or only its accounts, grants and tokens, from one database to another."""

import secrets
from typing import Any, NamedTuple

from sqlalchemy import Table, delete, insert, select, update

from rag_core.storage.account_rows import hand_over_unowned_work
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
    permissions,
    tokens,
)

_COPIED = [table for table in metadata.sorted_tables if table not in (agreed, changes)]
_ROWS_AT_ONCE = 2000

USERS_TABLES = (documents, jobs, accounts, folders, *OWNED_TABLES)
"""A catalog with no row in any of these tables holds nothing that a user would miss."""
Rows = list[dict[str, Any]]


def holds_anything(database: Database) -> bool:
    with database.transaction() as connection:
        return any(connection.execute(select(table).limit(1)).first() for table in USERS_TABLES)


def copy_catalog(source: Database, target: Database) -> None:
    """Replaces everything that the target holds, in one transaction.

    Ids that the source has used are never given out again, because old answers refer to them.
    """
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


class AccessCopy(NamedTuple):
    accounts: Rows
    grants: Rows
    tokens: Rows


def read_access(database: Database) -> AccessCopy:
    with database.transaction() as connection:

        def rows_of(table: Table) -> Rows:
            return [dict(row) for row in connection.execute(select(table)).mappings()]

        return AccessCopy(rows_of(accounts), rows_of(permissions), rows_of(tokens))


def write_access(database: Database, access: AccessCopy) -> None:
    """Writes every token in `access`. Its accounts and grants replace the database's only if it has any accounts."""
    with database.transaction(write=True) as connection:
        for token in access.tokens:
            connection.execute(delete(tokens).filter_by(id=token["id"]))
            connection.execute(insert(tokens).values(token))
        if not access.accounts:
            return
        for table, rows in ((accounts, access.accounts), (permissions, access.grants)):
            connection.execute(delete(table))
            for row in rows:
                connection.execute(insert(table).values(row))
        if administrators := [account["name"] for account in access.accounts if account["is_admin"]]:
            hand_over_unowned_work(connection, administrators[0])
