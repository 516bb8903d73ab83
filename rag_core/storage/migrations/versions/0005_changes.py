"""Stamps that tell a reader whether what it remembers of the catalog still holds."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    changes = op.create_table(
        "changes",
        sa.Column("subject", sa.String(16), primary_key=True),
        sa.Column("stamp", sa.String(32), nullable=False),
    )
    op.bulk_insert(changes, [{"subject": subject, "stamp": ""} for subject in ("documents", "vectors")])
