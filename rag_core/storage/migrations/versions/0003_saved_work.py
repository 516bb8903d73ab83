"""Conversations, uploads on their way in, test cases and their runs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _conversations()
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("content_hash", sa.String(64)),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("document_class", sa.String(16)),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("document_id", sa.Integer),
        sa.Column("cause", sa.Text),
        sqlite_autoincrement=True,
    )
    for table, own in (
        ("cases", sa.Column("exchange_id", sa.Integer, unique=True)),
        ("runs", sa.Column("name", sa.Text, nullable=False)),
    ):
        op.create_table(
            table,
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("owner", sa.Text, nullable=False),
            own,
            sa.Column("content", sa.JSON, nullable=False),
            sqlite_autoincrement=True,
        )


def _conversations() -> None:
    op.create_table(
        "conversations",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("scope", sa.JSON, nullable=False),
        sa.Column("updated", sa.Float, nullable=False),
    )
    op.create_index("conversations_by_owner", "conversations", ["owner", "updated"])
    op.create_table(
        "exchanges",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "conversation_id", sa.String(32), sa.ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
        sa.Column("answer", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("exchanges_by_conversation", "exchanges", ["conversation_id"])
    op.create_table(
        "exchange_sources",
        sa.Column("exchange_id", sa.Integer, sa.ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("revision_id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Integer, nullable=False),
        sa.Column("is_cited", sa.Boolean, nullable=False),
    )
    op.create_index("exchange_sources_by_document", "exchange_sources", ["document_id"])
    op.create_index("exchange_sources_by_revision", "exchange_sources", ["revision_id"])
