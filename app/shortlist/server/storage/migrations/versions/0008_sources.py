"""Sources, the jobs that belong to them, and pasted jobs."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("owner", sa.Text()))
    op.add_column("jobs", sa.Column("removed", sa.Double()))
    op.drop_index("ix_jobs_listed", "jobs")
    op.create_index("ix_jobs_listed", "jobs", ["owner", "removed"])
    op.create_table(
        "sources",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), unique=True),
        sa.Column("address", sa.Text(), nullable=False, server_default=""),
        sa.Column("file_name", sa.Text(), nullable=False, server_default=""),
        sa.Column("options", sa.JSON(none_as_null=True)),
        sa.Column("created", sa.Double()),
        sa.Column("removing", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("due", sa.Double()),
        sa.Column("not_before", sa.Double(), nullable=False, server_default="0"),
        sa.Column("worker", sa.Text()),
        sa.Column("lease", sa.Double(), nullable=False, server_default="0"),
        sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("progress", sa.JSON(none_as_null=True)),
        sa.Column("refreshed", sa.Double()),
        sa.Column("result", sa.JSON(none_as_null=True)),
        sa.Column("problem", sa.Text(), nullable=False, server_default=""),
        sa.Column("fingerprint", sa.Text(), nullable=False, server_default=""),
        sa.Column("doubted", sa.Text(), nullable=False, server_default=""),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "source_jobs",
        key_to("sources.number", "source"),
        key_to("jobs.number", "number"),
        sa.Column("reference", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
    )
    op.create_index("ix_source_jobs_number", "source_jobs", ["number"])
    op.create_table(
        "upload_parts",
        key_to("sources.number", "source"),
        sa.Column("part", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
    displaced = sa.text("UPDATE jobs SET removed = :now WHERE sample AND withdrawn")
    op.execute(displaced.bindparams(now=time.time()))
    adopt("", "NOT sample")
    adopt("samples", "sample AND NOT withdrawn")


def key_to(column: str, name: str) -> sa.Column[int]:
    return sa.Column(
        name, sa.Integer(), sa.ForeignKey(column), primary_key=True, autoincrement=False
    )


def adopt(name: str, which: str) -> None:
    """Give these jobs, if there are any, to a new source."""
    op.execute(f"INSERT INTO sources (name) SELECT '{name}' FROM jobs WHERE {which} LIMIT 1")
    op.execute(
        f"""
        INSERT INTO source_jobs (source, number, reference, digest, withdrawn)
        SELECT sources.number, jobs.number, reference, digest, withdrawn
        FROM jobs JOIN sources ON name = '{name}' WHERE {which}
        """
    )
