"""The tables. A change here needs a migration; a test compares the two."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()

# Named values that every process must agree on.
facts = Table(
    "facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# Kept narrow, so that filters and ranking never page through descriptions.
jobs = Table(
    "jobs",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("reference", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("employer", Text, nullable=False),
    Column("location", Text, nullable=False),
    Column("remote", Boolean, nullable=False),
    Column("category", Text, nullable=False),
    Column("employment_type", Text, nullable=False),
    Column("pay_min", Double),
    Column("pay_max", Double),
    Column("pay_period", Text),
    Column("currency", Text, nullable=False),
    Column("annual_min", Double),
    Column("annual_max", Double),
    Column("posted", Date, index=True),
    Column("closes", Date),
    Column("withdrawn", Boolean, nullable=False),
    Column("url", Text, nullable=False),
    Column("sample", Boolean, nullable=False),
    Column("digest", Text, nullable=False),
    # Of the description and qualifications alone; empty where there are none.
    Column("text_digest", Text, nullable=False),
    # Without case or accents, which the two databases would fold differently.
    Column("employer_key", Text, nullable=False),
    Column("location_key", Text, nullable=False),
    Column("hybrid", Boolean, nullable=False, server_default=false()),
    Column("internal", Boolean, nullable=False, server_default=false()),
    Column("hours", Double),
    Column("level", Text, nullable=False, server_default=""),
    # Shared by the postings of one job. See catalogue/groups.py.
    Column("group_key", Text, nullable=False, server_default=""),
    # Null for a job that came before this was recorded.
    Column("first_seen", Double),
    # The visitor who pasted it, and who alone may see it. Null for a job from a source.
    Column("owner", Text),
    # When its last source was removed. It is then in no list, but can still be read.
    Column("removed", Double),
    Index("ix_jobs_employer", "employer_key", "posted"),
    Index("ix_jobs_listed", "owner", "removed"),
)

# Where jobs come from: a board, a file at an address, or files that the operator brings.
# See sources/schedule.py for how workers share the work on them.
sources = Table(
    "sources",
    metadata,
    Column("number", Integer, primary_key=True),
    # Empty for imports that name no source, and null for a draft that is being previewed.
    Column("name", Text, unique=True),
    Column("address", Text, nullable=False, server_default=""),
    Column("file_name", Text, nullable=False, server_default=""),
    Column("options", JSON(none_as_null=True)),
    Column("created", Double),
    Column("removing", Boolean, nullable=False, server_default=false()),
    Column("due", Double),
    # The end of a wait that the source's server asked for.
    Column("not_before", Double, nullable=False, server_default="0"),
    Column("worker", Text),
    Column("lease", Double, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("progress", JSON(none_as_null=True)),
    Column("refreshed", Double),
    Column("result", JSON(none_as_null=True)),
    Column("problem", Text, nullable=False, server_default=""),
    # Of the last reply that was imported whole, and of one that must be repeated to be believed.
    Column("fingerprint", Text, nullable=False, server_default=""),
    Column("doubted", Text, nullable=False, server_default=""),
    sqlite_autoincrement=True,
)

# Each job as each of its sources last gave it. A job is open while any source offers it.
source_jobs = Table(
    "source_jobs",
    metadata,
    Column("source", ForeignKey("sources.number"), primary_key=True, autoincrement=False),
    Column("number", ForeignKey("jobs.number"), primary_key=True, autoincrement=False, index=True),
    Column("reference", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("withdrawn", Boolean, nullable=False),
)

# An uploaded file, until it is imported. The worker that reads it may be on another machine.
upload_parts = Table(
    "upload_parts",
    metadata,
    Column("source", ForeignKey("sources.number"), primary_key=True, autoincrement=False),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("content", LargeBinary, nullable=False),
)

job_texts = Table(
    "job_texts",
    metadata,
    Column("number", ForeignKey("jobs.number"), primary_key=True, autoincrement=False),
    Column("description", Text, nullable=False),
    Column("qualifications", Text, nullable=False),
    Column("preferred", Text, nullable=False),
    Column("instructions", Text, nullable=False),
)

# What a listed job can be found by, with spaces between. See catalogue/index.py for its index.
job_terms = Table(
    "job_terms",
    metadata,
    Column("number", ForeignKey("jobs.number"), primary_key=True, autoincrement=False),
    Column("terms", Text, nullable=False),
)

# What the match model made of a job, kept from the first time that it was needed.
job_embeddings = Table(
    "job_embeddings",
    metadata,
    Column("job", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("embedding", LargeBinary, nullable=False),
)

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

# An employer is online until this time, which their open hiring desk keeps moving on.
desks = Table(
    "desks",
    metadata,
    Column("employer_key", Text, primary_key=True),
    Column("until", Double, nullable=False),
)

# SQLite's stand-in for LISTEN/NOTIFY: the last few minutes of announcements.
announcements = Table(
    "announcements",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("message", Text, nullable=False),
    sqlite_autoincrement=True,
)

# Running totals for /ops. See telemetry/figures.py for what the keys hold.
figures = Table(
    "figures",
    metadata,
    Column("audience", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("events", BigInteger, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("since", Double, nullable=False),
)

experiments = Table(
    "experiments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("audience", Text, nullable=False),
    # The audience again, until it is stopped: so each has one experiment at a time.
    Column("running_for", Text, unique=True),
    Column("percent", Integer, nullable=False),
    Column("delivery", JSON, nullable=False),
    Column("started", Double, nullable=False),
    Column("stopped", Double),
    Column("is_full", Boolean, nullable=False),
    # All that is kept of its participants once it is stopped.
    Column("sums", JSON(none_as_null=True)),
)

# Operators' cookies that were signed out, until they would have ended anyway.
sign_outs = Table(
    "sign_outs",
    metadata,
    Column("session", Text, primary_key=True),
    Column("until", Double, nullable=False),
)

# What each visitor has done in a running experiment.
participants = Table(
    "participants",
    metadata,
    Column("visitor", Text, primary_key=True),
    Column("experiment", Text, primary_key=True),
    Column("on_trial", Boolean, nullable=False),
    Column("seen", Double, nullable=False),
    Column("visits", Integer, nullable=False, default=1),
    Column("votes", Integer, nullable=False, default=0),
    Column("views", Integer, nullable=False, default=0),
    Column("reports", Integer, nullable=False, default=0),
    Column("report_requests", Integer, nullable=False, default=0),
    Column("report_seconds", Double, nullable=False, default=0),
    Column("seconds", Double, nullable=False, default=0),
)
