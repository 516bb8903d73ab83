"""Carries accounts, grants and tokens from one catalog to another, so that a restore undoes no change to them."""

from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select

from rag_core.storage.account_rows import hand_over_unowned_work
from rag_core.storage.database import Database
from rag_core.storage.schema import accounts, permissions, tokens

Rows = list[dict[str, Any]]


class AccessCopy(NamedTuple):
    accounts: Rows
    grants: Rows
    tokens: Rows


def read_access(database: Database) -> AccessCopy:
    with database.transaction() as connection:
        tables = (connection.execute(select(table)).mappings() for table in (accounts, permissions, tokens))
        return AccessCopy(*([dict(row) for row in rows] for rows in tables))


def write_access(database: Database, access: AccessCopy) -> None:
    """A token that `access` knows is always as it says. Its accounts and grants count only if it has accounts."""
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
