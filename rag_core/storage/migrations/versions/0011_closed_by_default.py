"""Collections are closed unless granted, earlier revisions stay in their collection, and added folders are kept."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_OWNED = ("conversations", "cases", "runs", "reviews")


def upgrade() -> None:
    op.add_column("revisions", sa.Column("collection", sa.Text))
    op.add_column("folders", sa.Column("is_synced", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("jobs", sa.Column("erases_earlier", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("permissions", sa.Column("by_upgrade", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE revisions SET collection = (SELECT collection FROM documents WHERE id = revisions.document_id) "
        "WHERE state IN ('replaced', 'kept')"
    )
    _give_decisions_an_id()
    connection = op.get_bind()
    if connection.scalar(sa.text("SELECT count(*) FROM accounts")):
        _keep_open_collections_open()
        _give_stranded_work_to_an_administrator(connection)
    # Removing an account used to leave its reviews for the next account of that name.
    op.execute("DELETE FROM reviews WHERE owner != '' AND owner NOT IN (SELECT name FROM accounts)")


def _give_decisions_an_id() -> None:
    rows = op.get_bind().execute(sa.text("SELECT * FROM decisions ORDER BY document_id")).mappings().all()
    op.drop_table("decisions")
    table = op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Integer, unique=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("folder", sa.Text),
        sa.Column("origin_hash", sa.String(64)),
        sa.Column("content_hash", sa.String(64)),
        sqlite_autoincrement=True,
    )
    op.bulk_insert(table, [dict(row) for row in rows])


def _keep_open_collections_open() -> None:
    in_use = " UNION ".join(f"SELECT collection FROM {table}" for table in ("documents", "jobs", "decisions"))
    op.execute(
        "INSERT INTO permissions (collection, who, level, by_upgrade) "
        "SELECT collection, 'group:everyone', 'write', true "
        f"FROM ({in_use} UNION SELECT coalesce(collection, 'default') FROM folders) AS used "
        "WHERE collection NOT IN (SELECT collection FROM permissions UNION SELECT private_collection FROM accounts)"
    )


def _give_stranded_work_to_an_administrator(connection: sa.Connection) -> None:
    """Only SQLite still knows which account was made first."""
    order = "rowid" if connection.dialect.name == "sqlite" else "name"
    if first := connection.scalar(sa.text(f"SELECT name FROM accounts WHERE is_admin ORDER BY {order} LIMIT 1")):
        for table in _OWNED:
            connection.execute(sa.text(f"UPDATE {table} SET owner = :first WHERE owner = ''"), {"first": first})
