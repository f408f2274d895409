"""Operators' cookies that were signed out."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "sign_outs",
        sa.Column("session", sa.Text(), primary_key=True),
        sa.Column("until", sa.Double(), nullable=False),
    )
