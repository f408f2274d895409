"""Rankings, and each score's blockers and reason. Earlier scores lack those, and are made again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.execute("DELETE FROM scores")
    op.execute("DELETE FROM job_embeddings")
    op.add_column("scores", sa.Column("blockers", sa.JSON()))
    op.add_column("scores", sa.Column("reason", sa.Text()))
    op.create_index("ix_job_embeddings_digest", "job_embeddings", ["job", "digest"])
    op.create_table(
        "preparations",
        sa.Column("job", sa.Text(), primary_key=True),
        sa.Column("lease", sa.Double(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
    )
    op.create_table(
        "rankings",
        sa.Column("visitor", sa.Text(), primary_key=True),
        sa.Column("resume_key", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("taste", sa.Text(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False, index=True),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "ranking_requests",
        sa.Column("visitor", sa.Text(), primary_key=True),
        sa.Column("list", sa.Text(), primary_key=True),
        sa.Column("resume_key", sa.Text(), nullable=False),
        sa.Column("wanted", sa.Text(), nullable=False),
        sa.Column("asked", sa.Double(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("worker", sa.Text()),
        sa.Column("attempts", sa.Integer(), nullable=False),
    )
