"""What the score needs of each job, which workers prepare once for each version of its text."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Text, bindparam, case, cast, select, update

from shortlist.server.catalogue import changes
from shortlist.server.catalogue.arrays import Column, HasArrays
from shortlist.server.matching.job import JobFacts
from shortlist.server.matching.records import JOB, Records, method_digest
from shortlist.server.postings.posting import Posting
from shortlist.server.storage.database import upsert
from shortlist.server.storage.tables import job_texts, jobs, prepared_jobs

READ_FIELDS = ("title", "level", "employment_type", "description", "qualifications", "preferred")
"""A job is prepared from these alone, so a change to any other field prepares nothing."""
UNPREPARED = -1
FAILED = -2

# Nearly every row has this method. Without the cast, SQLite would go through them all by its index.
IS_PREPARED = cast(prepared_jobs.c.method, Text) == method_digest()
# Unlike "not equal", two ranges can be looked up in the index.
_IS_DUE = (prepared_jobs.c.method < method_digest()) | (prepared_jobs.c.method > method_digest())
_BY_ID = (
    select(jobs.c.id, prepared_jobs.c.record, prepared_jobs.c.facts)
    .join_from(jobs, prepared_jobs)
    .where(jobs.c.id.in_(bindparam("ids", expanding=True)), IS_PREPARED)
)
_DUE_POSTINGS = (
    select(jobs.c.number, jobs.c.id, prepared_jobs.c.digest)
    .add_columns(*({**jobs.c, **job_texts.c}[name] for name in READ_FIELDS))
    .select_from(jobs.join(job_texts).join(prepared_jobs))
    .where(jobs.c.number.in_(bindparam("numbers")), ~IS_PREPARED)
    .order_by(jobs.c.number)
)
_read_facts = lru_cache(maxsize=5000)(JobFacts.from_json)


class Prepared(NamedTuple):
    record: bytes
    facts: JobFacts


class Due(NamedTuple):
    number: int
    id: str
    digest: str
    posting: Posting


def note_texts(connection: Connection, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Make these jobs due, unless they were prepared from the same texts."""
    new = upsert(connection, prepared_jobs)
    statement = new.on_conflict_do_update(
        index_elements=["number"],
        set_={"digest": new.excluded.digest, "method": "", "record": None, "facts": None},
        where=prepared_jobs.c.digest != new.excluded.digest,
    )
    values = [{"number": number, "digest": digest_of(row)} for number, row in rows.items()]
    connection.execute(statement, values)


def digest_of(row: Mapping[str, Any]) -> str:
    return hashlib.sha256("\0".join(row[name] for name in READ_FIELDS).encode()).hexdigest()[:24]


def look_up(connection: Connection, ids: Collection[str]) -> dict[str, Prepared | None]:
    """A job that is still due is left out, and one that could not be prepared has None."""
    rows = connection.execute(_BY_ID, {"ids": list(ids)})
    return {id: record and Prepared(record, _read_facts(facts)) for id, record, facts in rows}


def due_numbers(connection: Connection, limit: int) -> Sequence[int]:
    return connection.scalars(select(prepared_jobs.c.number).where(_IS_DUE).limit(limit)).all()


def due_among(connection: Connection, numbers: Sequence[int]) -> list[Due]:
    return [
        Due(number, id, digest, Posting(**dict(zip(READ_FIELDS, texts, strict=True))))
        for number, id, digest, *texts in connection.execute(_DUE_POSTINGS, {"numbers": numbers})
    ]


def store(connection: Connection, outcomes: Sequence[tuple[Due, Prepared | None]]) -> list[str]:
    """Returns the ids of the jobs, but for any that have changed or gone meanwhile."""
    stored = []
    for job, made in outcomes:
        values = {"record": made and made.record, "facts": made and made.facts.to_json()}
        row = update(prepared_jobs).filter_by(number=job.number, digest=job.digest)
        if connection.execute(row.values(method=method_digest(), **values)).rowcount:
            stored.append(job)
    changes.record(connection, [job.number for job in stored])
    return [job.id for job in stored]


def make_due(connection: Connection, *which: ColumnElement[bool]) -> None:
    again = update(prepared_jobs).where(IS_PREPARED, *which).values(method="")
    changes.record(connection, connection.scalars(again.returning(prepared_jobs.c.number)).all())


class RecordStore:
    """Distinct records in one array. It only grows, so a row never changes its meaning."""

    def __init__(self) -> None:
        self.records: Records = np.zeros(0, JOB)
        self.identity = object()
        """A cache can be keyed by this without keeping the records alive."""
        self._spare_and_used = self.records
        self._rows: dict[int, int] = {hash(b""): FAILED}

    def encode(self, values: Sequence[bytes | None]) -> NDArray[np.int32]:
        used = len(self.records)
        new: list[bytes] = []
        for value in values:
            if value and hash(value) not in self._rows:
                self._rows[hash(value)] = used + len(new)
                new.append(value)
        if used + len(new) > len(self._spare_and_used):
            self._spare_and_used = np.zeros(2 * (used + len(new)), JOB)
            self._spare_and_used[:used] = self.records
        self._spare_and_used[used : used + len(new)] = np.frombuffer(b"".join(new), JOB)
        self.records = self._spare_and_used[: used + len(new)]
        rows = (UNPREPARED if value is None else self._rows[hash(value)] for value in values)
        return np.fromiter(rows, np.int32)


class StoredRecords(NamedTuple):
    """A store as it was at one moment, since another thread may add to it at any time."""

    records: Records
    identity: object


class JobRecords(NamedTuple):
    rows: NDArray[np.int32]
    """For each job, its row in the store, or else `UNPREPARED` or `FAILED`."""
    store: StoredRecords


class RecordColumn(Column):
    def __init__(self) -> None:
        record = case((prepared_jobs.c.record.is_(None), b""), else_=prepared_jobs.c.record)
        of_job = select(record).where(prepared_jobs.c.number == jobs.c.number, IS_PREPARED)
        super().__init__(of_job.scalar_subquery())

    def __get__(self, table: HasArrays, owner: type) -> JobRecords:
        store: RecordStore = table.codebooks[self.name]
        return JobRecords(table.arrays[self.name], StoredRecords(store.records, store.identity))

    def new_codebook(self) -> RecordStore:
        return RecordStore()

    def to_array(self, values: Sequence[Any], codebook: RecordStore) -> NDArray[np.int32]:
        return codebook.encode(values)
