"""Recovery keys that can be replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("visitors", sa.Column("key_version", sa.Text()))
