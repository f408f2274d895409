"""What is counted for the operator."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, Table, Text

from shortlist.server.storage.tables.base import metadata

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
