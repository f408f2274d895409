"""Which sources a job belongs to, and what happens when it leaves them.

A job is open while any source offers it, and listed while it belongs to any. After that it can
still be read, since someone may have kept it, or have a vote for it waiting in their browser.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from filelock import FileLock
from sqlalchemy import Connection, delete, exists, func, insert, select, update

from shortlist.server.catalogue import index
from shortlist.server.catalogue.jobs import start_edition
from shortlist.server.catalogue.storing import BulkWriter, delete_jobs, in_batches
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import (
    choices,
    jobs,
    reports,
    source_jobs,
    sources,
    upload_parts,
)

UNNAMED = ""
SAMPLES = "samples"
IMPORT_LOCK = 0x5107_7116
UNKEPT_JOBS_STAY = 30 * 24 * 3600

_BELONGS = source_jobs.c.number == jobs.c.number
_OFFERED = exists().where(_BELONGS, ~source_jobs.c.withdrawn)


@contextmanager
def sole_writer(database: Database) -> Iterator[BulkWriter]:
    """Wait for any other import or removal. Two imports would add the same jobs twice."""
    if not database.postgres_url:
        with FileLock(database.folder / "import.lock", mode=0o600):
            yield BulkWriter(database)
        return
    with database.read() as connection:
        connection.execute(select(func.pg_advisory_lock(IMPORT_LOCK)))
        try:
            yield BulkWriter(database)
        finally:
            connection.execute(select(func.pg_advisory_unlock(IMPORT_LOCK)))


def source_number(connection: Connection, name: str) -> int | None:
    number: int | None = connection.scalar(select(sources.c.number).filter_by(name=name))
    return number


def ensure_source(connection: Connection, name: str) -> int:
    new = insert(sources).values(name=name, created=time.time()).returning(sources.c.number)
    return source_number(connection, name) or connection.execute(new).scalar_one()


def only_samples(connection: Connection) -> bool:
    """Whether the site still shows its samples, which it does until real jobs arrive."""
    return source_number(connection, SAMPLES) is not None


def settle_states(connection: Connection, numbers: Collection[int]) -> int:
    """Open or close these jobs as their sources say. Returns how many changed."""
    wrong = jobs.c.number.in_(numbers) & (jobs.c.withdrawn == _OFFERED)
    return connection.execute(update(jobs).where(wrong).values(withdrawn=~_OFFERED)).rowcount


def withdraw(writer: BulkWriter, source: int, numbers: list[int]) -> int:
    """The source no longer offers these jobs. Returns how many of them that closes."""
    closed = 0
    for batch in in_batches(numbers):
        theirs = (source_jobs.c.source == source) & source_jobs.c.number.in_(batch)
        with writer.write() as connection:
            connection.execute(update(source_jobs).where(theirs).values(withdrawn=True))
            closed += settle_states(connection, batch)
            start_edition(connection)
    return closed


def remove_source(writer: BulkWriter, source: int) -> int:
    """Returns how many jobs had no other source, and so have left the catalogue."""
    its_own = source_jobs.c.source == source
    with writer.database.read() as connection:
        numbers = list(connection.scalars(select(source_jobs.c.number).where(its_own)))
    removed = 0
    for batch in in_batches(numbers):
        orphans = update(jobs).where(jobs.c.number.in_(batch), ~exists().where(_BELONGS))
        with writer.write() as connection:
            connection.execute(delete(source_jobs).where(its_own, source_jobs.c.number.in_(batch)))
            settle_states(connection, batch)
            gone = connection.scalars(
                orphans.values(removed=time.time()).returning(jobs.c.number)
            ).all()
            index.remove(connection, gone)
            start_edition(connection)
        removed += len(gone)
    with writer.write() as connection:
        connection.execute(delete(upload_parts).filter_by(source=source))
        connection.execute(delete(sources).filter_by(number=source))
    return removed


def delete_unkept(writer: BulkWriter) -> None:
    """Delete the jobs that were removed long ago, and that nobody has opened or decided on."""
    unkept = select(jobs.c.number).where(
        jobs.c.owner.is_(None),
        jobs.c.removed < time.time() - UNKEPT_JOBS_STAY,
        ~exists().where(choices.c.job == jobs.c.id),
        ~exists().where(reports.c.job == jobs.c.id),
    )
    with writer.database.read() as connection:
        numbers = list(connection.scalars(unkept))
    for batch in in_batches(numbers):
        with writer.write() as connection:
            still = connection.scalars(unkept.where(jobs.c.number.in_(batch))).all()
            delete_jobs(connection, still)
