"""Visitors, and what they have reported."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Table, Text

from shortlist.server.storage.tables.base import metadata

# A visitor has a row only once there is something to say about them.
visitors = Table(
    "visitors",
    metadata,
    Column("id", Text, primary_key=True),
    Column("resume", Text),
    Column("resume_key", Text, index=True),
    Column("retired", Boolean, nullable=False),
    # Null until they replace their recovery key. See visitors/tokens.py.
    Column("key_version", Text),
)

# Every report ever applied. The key is what makes a second delivery harmless.
reports = Table(
    "reports",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("job", Text, nullable=False),
    Column("value", Text),
    Column("at", BigInteger, nullable=False),
    Column("received", Double, nullable=False, index=True),
    Index("ix_reports_job", "job", "owner"),
)

# The winning report for each visitor, job and kind of choice (a vote, or the Applied mark).
choices = Table(
    "choices",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("job", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("value", Text),
    Column("at", BigInteger, nullable=False),
    Column("report", Text, nullable=False),
    Index("ix_choices_job", "job"),
)
