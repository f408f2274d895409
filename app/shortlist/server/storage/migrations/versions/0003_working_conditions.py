"""Hybrid work, weekly hours, level and who may apply. Part-time rates lose their yearly pay."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("hybrid", "internal"):
        op.add_column(
            "jobs", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("jobs", sa.Column("hours", sa.Double()))
    op.add_column("jobs", sa.Column("level", sa.Text(), nullable=False, server_default=""))
    op.execute(
        "UPDATE jobs SET internal = TRUE WHERE number IN (SELECT number FROM job_texts "
        "WHERE description LIKE 'This job is listed for current employees only.%')"
    )
    op.execute("UPDATE jobs SET hybrid = TRUE WHERE NOT remote AND lower(location) LIKE '%hybrid%'")
    op.execute(
        "UPDATE jobs SET annual_min = NULL, annual_max = NULL "
        "WHERE pay_period IN ('hour', 'day') AND employment_type <> 'Full-time'"
    )
