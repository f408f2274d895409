"""Clears the announcements, which may name résumés that have been deleted."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("DELETE FROM announcements")
