"""Jobs, visitors, reports and scores."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "desks",
        sa.Column("employer_key", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("employer_key"),
    )
    op.create_table(
        "announcements",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "choices",
        sa.Column("visitor", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("visitor", "job", "kind"),
    )
    op.create_index("ix_choices_job", "choices", ["job"], unique=False)
    op.create_table(
        "facts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "job_embeddings",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("job"),
    )
    op.create_table(
        "jobs",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("reference", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("employer", sa.Text(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("remote", sa.Boolean(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("employment_type", sa.Text(), nullable=False),
        sa.Column("pay_min", sa.Double(), nullable=True),
        sa.Column("pay_max", sa.Double(), nullable=True),
        sa.Column("pay_period", sa.Text(), nullable=True),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("annual_min", sa.Double(), nullable=True),
        sa.Column("annual_max", sa.Double(), nullable=True),
        sa.Column("posted", sa.Date(), nullable=True),
        sa.Column("closes", sa.Date(), nullable=True),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("sample", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("text_digest", sa.Text(), nullable=False),
        sa.Column("employer_key", sa.Text(), nullable=False),
        sa.Column("location_key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("ix_jobs_employer", "jobs", ["employer_key", "posted"], unique=False)
    op.create_index("ix_jobs_listed", "jobs", ["sample", "withdrawn"], unique=False)
    op.create_index(op.f("ix_jobs_posted"), "jobs", ["posted"], unique=False)
    op.create_table(
        "reports",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("received", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "id"),
    )
    op.create_index("ix_reports_job", "reports", ["job", "owner"], unique=False)
    op.create_index(op.f("ix_reports_received"), "reports", ["received"], unique=False)
    op.create_table(
        "scores",
        sa.Column("resume_key", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=True),
        sa.Column("breakdown", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("asker", sa.Text(), nullable=True),
        sa.Column("asked", sa.Double(), nullable=False),
        sa.Column("turn", sa.Double(), nullable=False),
        sa.Column("worker", sa.Text(), nullable=True),
        sa.Column("lease", sa.Double(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("resume_key", "job"),
    )
    op.create_index(op.f("ix_scores_job"), "scores", ["job"], unique=False)
    op.create_index("ix_scores_turn", "scores", ["state", "turn"], unique=False)
    op.create_table(
        "visitors",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("resume", sa.Text(), nullable=True),
        sa.Column("resume_key", sa.Text(), nullable=True),
        sa.Column("retired", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_visitors_resume_key"), "visitors", ["resume_key"], unique=False)
    op.create_table(
        "job_texts",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("qualifications", sa.Text(), nullable=False),
        sa.Column("preferred", sa.Text(), nullable=False),
        sa.Column("instructions", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["number"], ["jobs.number"]),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_table(
        "job_terms",
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["number"], ["jobs.number"]),
        sa.PrimaryKeyConstraint("number"),
    )
    create_full_text_index()


def create_full_text_index() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            """
            CREATE VIRTUAL TABLE job_index USING fts5(
                terms, content=job_terms, content_rowid=number, detail=none, columnsize=0,
                tokenize="ascii tokenchars '+#._'"
            )
            """
        )
    else:
        # The cost tells the planner that splitting every row is far slower than the index.
        op.execute(
            """
            CREATE FUNCTION split_terms(terms text) RETURNS text[]
            LANGUAGE plpgsql IMMUTABLE COST 500
            AS $$ BEGIN RETURN string_to_array(terms, ' '); END $$
            """
        )
        op.execute("CREATE INDEX job_index ON job_terms USING gin (split_terms(terms))")
