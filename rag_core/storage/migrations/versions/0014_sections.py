"""A document has numbered sections and a title page. Both are filled in when its file is read again."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("revisions", sa.Column("title_page", sa.JSON))
    op.create_table(
        "sections",
        sa.Column("revision_id", sa.Integer, sa.ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Text, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("under", sa.Text, nullable=False),
        sa.Column("is_headed", sa.Boolean, nullable=False),
        sa.Column("start", sa.Integer, primary_key=True),
        sa.Column("stop", sa.Integer, nullable=False),
    )
    op.create_index("sections_by_number", "sections", ["number"])
