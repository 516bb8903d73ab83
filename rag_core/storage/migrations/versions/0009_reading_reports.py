"""How each revision was read, and the pages that a person asked to have read by OCR."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("revisions", sa.Column("report", sa.JSON))
    op.add_column("documents", sa.Column("by_ocr", sa.JSON))
