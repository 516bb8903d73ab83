"""Who may see which collection, the API's tokens, what people decided about documents, and loose originals."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("private_collection", sa.Text, nullable=False, server_default=""))
    op.add_column("accounts", sa.Column("identity", sa.Text))
    for name in ("groups", "claimed_groups"):
        op.add_column("accounts", sa.Column(name, sa.JSON, nullable=False, server_default="[]"))
    _name_private_collections(op.get_bind())
    op.create_table(
        "permissions",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("who", sa.Text, primary_key=True),
        sa.Column("level", sa.String(8), nullable=False),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("account", sa.Text),
        sa.Column("scope", sa.String(8), nullable=False),
        sa.Column("collections", sa.JSON),
        sa.Column("expires", sa.Float, nullable=False),
        sa.Column("last_used", sa.Float),
        sa.Column("is_withdrawn", sa.Boolean, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("document_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("folder", sa.Text),
        sa.Column("origin_hash", sa.String(64)),
        sa.Column("content_hash", sa.String(64)),
    )
    op.create_table("loose", sa.Column("content_hash", sa.String(64), primary_key=True))


def _name_private_collections(connection: sa.Connection) -> None:
    """A collection that people already share must not become someone's own."""
    named = " UNION ".join(f"SELECT collection FROM {table}" for table in ("documents", "jobs", "folders"))
    taken = set(connection.scalars(sa.text(named)))
    for name in connection.scalars(sa.text("SELECT name FROM accounts")).all():
        own = f"~{name}"
        while own in taken:
            own += "~"
        change = sa.text("UPDATE accounts SET private_collection = :own WHERE name = :name")
        connection.execute(change, {"own": own, "name": name})
