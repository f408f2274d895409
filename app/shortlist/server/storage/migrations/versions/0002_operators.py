"""Figures and experiments."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "figures",
        sa.Column("audience", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("part", sa.Text(), primary_key=True),
        sa.Column("events", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
    )
    op.create_table(
        "experiments",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("audience", sa.Text(), nullable=False),
        sa.Column("running_for", sa.Text(), unique=True),
        sa.Column("percent", sa.Integer(), nullable=False),
        sa.Column("delivery", sa.JSON(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("stopped", sa.Double()),
        sa.Column("is_full", sa.Boolean(), nullable=False),
        sa.Column("sums", sa.JSON(none_as_null=True)),
    )
    op.create_table(
        "participants",
        sa.Column("visitor", sa.Text(), primary_key=True),
        sa.Column("experiment", sa.Text(), primary_key=True),
        sa.Column("on_trial", sa.Boolean(), nullable=False),
        sa.Column("seen", sa.Double(), nullable=False),
        *(
            sa.Column(name, sa.Integer(), nullable=False)
            for name in ("visits", "votes", "views", "reports", "report_requests")
        ),
        sa.Column("report_seconds", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
    )
