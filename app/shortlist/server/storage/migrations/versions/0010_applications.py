"""Adds stages, notes and settings. An Applied mark becomes the first stage, on its own day."""

from datetime import date

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

LAST_SECOND = 32_503_680_000  # The year 3000. A browser's clock can say anything.


def upgrade() -> None:
    with op.batch_alter_table("reports") as reports:
        reports.alter_column("job", existing_type=sa.Text, nullable=True)
    op.create_table(
        "notes",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("job", sa.Text, primary_key=True),
        sa.Column("writer", sa.Text, primary_key=True),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("text", sa.Text),
    )
    op.create_table(
        "kept_terms",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("job", sa.Text, primary_key=True),
        sa.Column("pay_min", sa.Double),
        sa.Column("pay_max", sa.Double),
        sa.Column("pay_period", sa.Text),
        sa.Column("currency", sa.Text, nullable=False),
        sa.Column("closes", sa.Date),
    )
    op.create_table(
        "visitor_settings",
        sa.Column("visitor", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("data", sa.JSON, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("report", sa.Text, nullable=False),
    )
    op.execute(
        "INSERT INTO kept_terms"
        " SELECT DISTINCT visitor, job, pay_min, pay_max, pay_period, currency, closes"
        " FROM choices JOIN jobs ON jobs.id = choices.job WHERE value IN ('yes', 'maybe')"
    )
    _marks_to_stages(op.get_bind())


def _marks_to_stages(connection: sa.Connection) -> None:
    marks = connection.execute(sa.text("SELECT * FROM choices WHERE kind = 'applied'")).mappings()
    rows = []
    for mark in marks.all():
        day = date.fromtimestamp(min(mark["at"] // 1000, LAST_SECOND)).isoformat()
        rows.append({**mark, "kind": "stage", "value": mark["value"] and "applied"})
        rows.append({**mark, "kind": "applied_on", "value": mark["value"] and day})
    names = ("visitor", "job", "kind", "value", "at", "report")
    if rows:
        connection.execute(sa.table("choices", *map(sa.column, names)).insert(), rows)
    op.execute("DELETE FROM choices WHERE kind = 'applied'")
