"""Deleting jobs that closed long ago, so that the database's size levels off.

A job that anyone has kept, noted or applied for stays whole. One that they have only opened or
refused stays as a row without its text, by which their export names it and a repost is known.
"""

import logging
import time
from datetime import date, timedelta

from sqlalchemy import Connection, Select, delete, exists, select, update

from shortlist.server.catalogue import changes, index, membership
from shortlist.server.catalogue.storing import BulkWriter, delete_jobs, in_batches
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import (
    choices,
    job_texts,
    jobs,
    kept_terms,
    notes,
    prepared_jobs,
    reports,
    source_jobs,
    sources,
)
from shortlist.server.work.leases import Lease
from shortlist.server.work.worker import TaskKind, Worker

CLOSED_JOBS_STAY = timedelta(days=30)
"""Meanwhile a vote for one may be waiting in a browser."""

log = logging.getLogger(__name__)

_NO_TEXT = {column.name: "" for column in job_texts.c if column.name != "number"}


def worker(database: Database) -> Worker:
    """It looks for expired jobs a minute after it starts, and then every hour."""
    due_at = time.monotonic() + 60

    def due(connection: Connection) -> list[str]:
        nonlocal due_at
        if time.monotonic() < due_at:
            return []
        due_at = time.monotonic() + 3600
        return ["jobs"]

    def run(lease: Lease) -> None:
        delete_expired(database)

    def give_up(lease: Lease, error: Exception) -> None:
        log.error("Closed jobs could not be deleted.", exc_info=error)

    return Worker(database, "retention", [TaskKind("expire", run, give_up, due)], threads=1)


def delete_expired(database: Database) -> int:
    """Returns how many jobs have gone."""
    expired, count = _expired(), 0
    with membership.sole_writer(database) as writer:
        with database.read() as connection:
            numbers = connection.scalars(expired).all()
        for batch in in_batches(numbers):
            with writer.write() as connection:
                these = expired.where(jobs.c.number.in_(batch))
                gone = connection.scalars(these).all()
                known = connection.scalars(these.where(exists().where(reports.c.job == jobs.c.id)))
                stubs = known.all()
                for table in (source_jobs, prepared_jobs):
                    connection.execute(delete(table).where(table.c.number.in_(stubs)))
                membership.unlist(connection, stubs)
                texts = update(job_texts).where(job_texts.c.number.in_(stubs))
                connection.execute(texts.values(_NO_TEXT))
                connection.execute(update(jobs).where(jobs.c.number.in_(stubs)).values(digest=""))
                delete_jobs(connection, set(gone) - set(stubs))
                changes.record(connection, gone)
            count += len(gone)
    _compact_index(database)
    return count


def _compact_index(database: Database) -> None:
    with database.read() as connection:
        unfinished = start = index.is_fragmented(connection)
    writer = BulkWriter(database)
    while unfinished:
        with writer.write() as connection:
            unfinished, start = index.merge(connection, start=start), False


def _expired() -> Select[int]:
    before = time.time() - CLOSED_JOBS_STAY.total_seconds()
    # A source that is followed would bring such a job back at its next refresh.
    followed = exists().where(
        source_jobs.c.number == jobs.c.number,
        ~source_jobs.c.withdrawn,
        sources.c.number == source_jobs.c.source,
        sources.c.address != "",
    )
    refusal = (choices.c.kind == "vote") & (choices.c.value == "no")
    return select(jobs.c.number).where(
        jobs.c.owner.is_(None),
        jobs.c.digest != "",
        jobs.c.updated < before,
        jobs.c.withdrawn | ((jobs.c.closes < date.fromtimestamp(before)) & ~followed),
        ~exists().where(choices.c.job == jobs.c.id, choices.c.value.is_not(None), ~refusal),
        jobs.c.id.not_in(select(kept_terms.c.job)),
        jobs.c.id.not_in(select(notes.c.job)),
    )
