"""A stand-in for the worker, which makes scores ready at chosen times, in the real tables."""

import time
from collections.abc import Sequence

from sqlalchemy import update

from shortlist.server.catalogue import changes, jobs, prepared
from shortlist.server.matching.records import method_digest
from shortlist.server.storage.announcements import announce
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import prepared_jobs


def unsettle(database: Database) -> None:
    """Make every score pending. Each job keeps its record, for `settle` to bring back."""
    with database.write() as connection:
        prepared.make_due(connection)


def settle(database: Database, ids: Sequence[str]) -> float:
    """Mark these jobs as prepared, and announce it. Returns the time just before the commit."""
    with database.write() as connection:
        numbers = [job["number"] for job in jobs.jobs_by_id(connection, ids).values()]
        due = update(prepared_jobs).where(
            prepared_jobs.c.number.in_(numbers), ~prepared.IS_PREPARED
        )
        if connection.execute(due.values(method=method_digest())).rowcount < len(ids):
            raise RuntimeError("A score was ready before its time.")
        changes.record(connection, numbers)
        announce(connection, " ".join(ids))
        return time.monotonic()
