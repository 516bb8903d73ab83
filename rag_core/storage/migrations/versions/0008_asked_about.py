"""The uploads that came with a question, and the names of the documents that a conversation keeps to."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("exchanges", sa.Column("uploads", sa.JSON))
    op.add_column("conversations", sa.Column("names", sa.JSON))
