"""Scores, and the vectors that they are computed from. Both are caches."""

from sqlalchemy import JSON, Column, Double, Index, Integer, LargeBinary, Table, Text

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
    Index("ix_scores_turn", "state", "turn"),
)

# What the match model made of a job, kept from the first time that it was needed.
job_embeddings = Table(
    "job_embeddings",
    metadata,
    Column("job", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("embedding", LargeBinary, nullable=False),
)
