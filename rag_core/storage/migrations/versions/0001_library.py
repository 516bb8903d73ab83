"""Documents, their revisions and passages, and the progress of their vectors."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("collection", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("document_class", sa.String(16), nullable=False),
        sa.Column("title", sa.Text),
        sa.Column("author", sa.Text),
        sa.Column("year", sa.Integer),
        sqlite_autoincrement=True,
    )
    op.create_index("documents_by_origin", "documents", ["origin", "collection"], unique=True)
    op.create_table(
        "revisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Integer, sa.ForeignKey("documents.id"), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("content_hash", sa.String(64), nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("version", sa.String(32), nullable=False),
        sa.Column("pages", sa.Integer),
        sa.Column("passage_count", sa.Integer, nullable=False),
        sa.Column("notices", sa.JSON, nullable=False),
        sa.Column("since", sa.Float, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("revisions_by_document", "revisions", ["document_id"])
    op.create_index("revisions_by_state", "revisions", ["state"])
    op.create_table(
        "passages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("revision_id", sa.Integer, sa.ForeignKey("revisions.id", ondelete="CASCADE"), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("heading", sa.Text, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("parts", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("passages_in_order", "passages", ["revision_id", "position"], unique=True)
    op.create_table(
        "embedded",
        sa.Column("embedder", sa.Text, primary_key=True),
        sa.Column("revision_id", sa.Integer, sa.ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("done", sa.Integer, nullable=False),
    )
