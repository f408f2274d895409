"""Writing a file's postings to the catalogue, while a server may be using it."""

import pickle
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock
from sqlalchemy import Connection, Table, delete, func, select, update

from shortlist.server.catalogue import index
from shortlist.server.catalogue.groups import group_key
from shortlist.server.catalogue.identity import Outline, Repeats, new_id, recognise
from shortlist.server.catalogue.jobs import start_edition
from shortlist.server.catalogue.terms import fold, posting_terms
from shortlist.server.postings.posting import Posting, Skipped
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.failures import UNAVAILABLE, StorageError, cause
from shortlist.server.storage.tables import job_texts, jobs, scores

JOBS_A_TRANSACTION = 250
IMPORT_LOCK = 0x5107_7116
LONGEST_EMPLOYER_KEY = 500  # PostgreSQL cannot index much more.
PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}

T = TypeVar("T")


@dataclass
class Outcome:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    repeated: int = 0
    closed: int = 0
    saved: int = field(default=0, compare=False)
    """How many of the added and updated jobs have been committed."""
    skipped: list[Skipped] = field(default_factory=list)


class _Stored(NamedTuple):
    number: int
    sample: bool
    withdrawn: bool
    outline: Outline


class _Change(NamedTuple):
    id: str
    posting: Posting
    outline: Outline
    rescore: bool


def import_postings(
    database: Database,
    rows: Iterable[tuple[int, Posting] | Skipped],
    *,
    replace: bool = False,
    sample: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Outcome:
    """Add and update jobs. Nothing is written until `rows` has ended without an error.

    `replace` withdraws the jobs that `rows` lacks. While jobs are being written, `progress` is
    told how many are done so far.
    """
    outcome = Outcome()
    outlines: list[Outline] = []
    repeats = Repeats()
    # In the data folder, since /tmp is often memory.
    with _saying_how_far(outcome, outlines), tempfile.TemporaryFile(dir=database.folder) as spool:
        for row in rows:
            if isinstance(row, Skipped):
                outcome.skipped.append(row)
            elif repeats.is_new(outline := Outline.of(row[1])):
                outlines.append(outline)
                pickle.dump(row[1], spool)
            else:
                outcome.repeated += 1
        if not outlines:
            return outcome
        spool.seek(0)
        postings = (pickle.load(spool) for _ in outlines)

        with _sole_importer(database):
            stored = _stored(database)
            kin = {id: job.outline for id, job in stored.items() if job.sample == sample}
            ids = _complete(recognise(outlines, kin), outlines, taken=set(stored))
            for batch in _batches(zip(ids, postings, outlines, strict=True)):
                _write(database, list(_changes(batch, stored, outcome)), sample)
                outcome.saved = outcome.added + outcome.updated
                if progress:
                    progress(outcome.added + outcome.updated + outcome.unchanged)

            absent = [stored[id] for id in stored.keys() - ids if not stored[id].withdrawn]
            if replace:
                damaged = {row.reference for row in outcome.skipped} - {""}
                gone = [
                    j for j in absent if j.sample == sample and j.outline.reference not in damaged
                ]
                _withdraw(database, gone)
                outcome.closed = len(gone)
            if not sample:
                _withdraw(database, [job for job in absent if job.sample])
            with database.write() as connection:
                index.settle(connection)
    return outcome


@contextmanager
def _saying_how_far(outcome: Outcome, outlines: list[Outline]) -> Iterator[None]:
    """Jobs are committed in batches, so a full disk or an outage can leave some of them saved."""
    try:
        yield
    except (*UNAVAILABLE, OSError) as error:
        state = (
            f"{outcome.saved:,} of {len(outlines):,} jobs were saved before that"
            if outcome.saved
            else "No job was added or updated"
        )
        raise StorageError(
            f"The import stopped: {cause(error)}. {state}. Run it again to finish."
        ) from error


@contextmanager
def _sole_importer(database: Database) -> Iterator[None]:
    """Wait for any other import, which would otherwise add the same jobs again."""
    if not database.postgres_url:
        with FileLock(database.folder / "import.lock", mode=0o600):
            yield
        return
    with database.read() as connection:
        connection.execute(select(func.pg_advisory_lock(IMPORT_LOCK)))
        try:
            yield
        finally:
            connection.execute(select(func.pg_advisory_unlock(IMPORT_LOCK)))


def _stored(database: Database) -> dict[str, _Stored]:
    columns = jobs.c["id", "number", "sample", "withdrawn", *Outline._fields]
    with database.read() as connection:
        rows = connection.execute(select(*columns).order_by(jobs.c.number))
        return {
            id: _Stored(number, sample, withdrawn, Outline(*outline))
            for id, number, sample, withdrawn, *outline in rows
        }


def _complete(known: list[str | None], outlines: list[Outline], taken: set[str]) -> list[str]:
    """Every posting's id: the one that it is known by, or a new one."""
    ids = []
    for id, outline in zip(known, outlines, strict=True):
        ids.append(id or new_id(outline, taken))
        taken.add(ids[-1])
    return ids


def _changes(
    batch: list[tuple[str, Posting, Outline]], stored: dict[str, _Stored], outcome: Outcome
) -> Iterator[_Change]:
    """The postings that need writing. All are counted in `outcome`."""
    for id, posting, new in batch:
        old = stored.get(id)
        if old is None:
            outcome.added += 1
            yield _Change(id, posting, new, rescore=False)
        elif old.outline.digest != new.digest or old.withdrawn != posting.withdrawn:
            outcome.updated += 1
            rescore = (old.outline.title, old.outline.text_digest) != (new.title, new.text_digest)
            yield _Change(id, posting, new, rescore)
        else:
            outcome.unchanged += 1


def _write(database: Database, changes: Sequence[_Change], sample: bool) -> None:
    if not changes:
        return
    # Done before the transaction, which leaves other writers a turn between ours.
    terms = {change.id: posting_terms(change.posting) for change in changes}
    rows = [_job_row(change, sample) for change in changes]
    with database.write() as connection:
        _put(connection, jobs, "id", rows)
        found = connection.execute(select(jobs.c.id, jobs.c.number).where(jobs.c.id.in_(terms)))
        numbers = {row.id: row.number for row in found}
        texts = [{"number": numbers[c.id], **_values(c.posting, job_texts)} for c in changes]
        _put(connection, job_texts, "number", texts)
        index.put(connection, {numbers[id]: terms[id] for id in terms})
        stale = [change.id for change in changes if change.rescore]
        connection.execute(delete(scores).where(scores.c.job.in_(stale)))
        start_edition(connection)


def _withdraw(database: Database, gone: Iterable[_Stored]) -> None:
    for batch in _batches(gone):
        numbers = [job.number for job in batch]
        with database.write() as connection:
            connection.execute(
                update(jobs).where(jobs.c.number.in_(numbers)).values(withdrawn=True)
            )
            index.remove(connection, [job.number for job in batch if job.sample])
            start_edition(connection)


def _job_row(change: _Change, sample: bool) -> dict[str, Any]:
    posting = change.posting
    return _values(posting, jobs) | {
        "id": change.id,
        "annual_min": posting.yearly(posting.pay_min),
        "annual_max": posting.yearly(posting.pay_max),
        "sample": sample,
        "digest": change.outline.digest,
        "text_digest": change.outline.text_digest,
        "employer_key": fold(posting.employer)[:LONGEST_EMPLOYER_KEY],
        "location_key": fold(posting.location),
        "group_key": group_key(posting),
        "first_seen": time.time(),
    }


def _values(posting: Posting, table: Table) -> dict[str, Any]:
    return {f.name: getattr(posting, f.name) for f in fields(posting) if f.name in table.c}


def _put(connection: Connection, table: Table, key: str, rows: list[dict[str, Any]]) -> None:
    statement = upsert(connection, table)
    values = {name: statement.excluded[name] for name in rows[0] if name not in (key, "first_seen")}
    connection.execute(statement.on_conflict_do_update(index_elements=[key], set_=values), rows)


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, JOBS_A_TRANSACTION)):
        yield batch
