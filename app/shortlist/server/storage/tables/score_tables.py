"""Scores, rankings, and the vectors that they are computed from. All are caches."""

from sqlalchemy import JSON, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from shortlist.server.storage.tables.base import metadata

scores = Table(
    "scores",
    metadata,
    Column("resume_key", Text, primary_key=True),
    Column("job", Text, primary_key=True, index=True),
    Column("state", Text, nullable=False),
    Column("score", Integer),
    Column("breakdown", JSON(none_as_null=True)),
    Column("asker", Text),
    Column("asked", Double, nullable=False),
    Column("turn", Double, nullable=False),
    Column("worker", Text),
    Column("lease", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("blockers", JSON(none_as_null=True)),
    Column("reason", Text),
    Index("ix_scores_turn", "state", "turn"),
)

# What the match model made of a job. `digest` names the model and the version of the job.
job_embeddings = Table(
    "job_embeddings",
    metadata,
    Column("job", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("embedding", LargeBinary, nullable=False),
    Index("ix_job_embeddings_digest", "job", "digest"),
)

# The jobs that workers are preparing in the background. See scoring/preparer.py.
preparations = Table(
    "preparations",
    metadata,
    Column("job", Text, primary_key=True),
    Column("lease", Double, nullable=False),
    Column("attempts", Integer, nullable=False),
)

# What is known of every job for one person. See ranking/store.py for these two.
rankings = Table(
    "rankings",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("resume_key", Text, nullable=False),
    Column("edition", Text, nullable=False),
    Column("taste", Text, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("made", Double, nullable=False, index=True),
    Column("entries", LargeBinary, nullable=False),
)

ranking_requests = Table(
    "ranking_requests",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("list", Text, primary_key=True),
    Column("resume_key", Text, nullable=False),
    Column("wanted", Text, nullable=False),
    Column("asked", Double, nullable=False),
    Column("due", Double, nullable=False),
    Column("worker", Text),
    Column("attempts", Integer, nullable=False),
)
