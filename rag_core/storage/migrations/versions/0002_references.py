"""The reference graph, spreadsheets' tables, pages read by OCR, and synced folders."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("documents", sa.Column("aliases", sa.JSON))
    op.add_column("revisions", sa.Column("kind", sa.String(16)))
    for name in ("act", "aliases", "sheets"):
        op.add_column("revisions", sa.Column(name, sa.JSON))
    op.add_column("passages", sa.Column("provision", sa.Text, nullable=False, server_default=""))
    op.add_column("passages", sa.Column("by_ocr", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "provisions",
        sa.Column("revision_id", sa.Integer, sa.ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Text, primary_key=True),
        sa.Column("last", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("stop", sa.Integer, nullable=False),
    )
    op.create_table(
        "mentions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("passage_id", sa.Integer, sa.ForeignKey("passages.id", ondelete="CASCADE"), nullable=False),
        sa.Column("unit", sa.String(16), nullable=False),
        sa.Column("number", sa.Text, nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("end", sa.Integer, nullable=False),
        sa.Column("acts", sa.JSON, nullable=False),
        sa.Column("is_guess", sa.Boolean, nullable=False),
    )
    op.create_index("mentions_by_number", "mentions", ["number"])
    op.create_index("mentions_by_passage", "mentions", ["passage_id"])
    op.create_table(
        "folders",
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("collection", sa.Text),
        sa.Column("is_watched", sa.Boolean, nullable=False),
        sa.Column("mounts", sa.JSON, nullable=False),
    )
