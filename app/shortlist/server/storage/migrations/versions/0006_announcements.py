"""Clears the announcements, which may name résumés that have been deleted."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("DELETE FROM announcements")
