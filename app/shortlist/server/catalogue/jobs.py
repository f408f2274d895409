"""Reading jobs by id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from sqlalchemy import Connection, RowMapping, bindparam, or_, select

from shortlist.contract.ids import JOB_ID_PATTERN
from shortlist.server.storage.tables import job_texts, jobs

T = TypeVar("T")

IDS_PER_QUERY = 1000
SAFE_ID = re.compile(JOB_ID_PATTERN)

# A pasted job is private, and one whose source was removed stays only for those who kept it.
LISTED = jobs.c.owner.is_(None) & jobs.c.removed.is_(None)
OPEN = ~jobs.c.withdrawn & or_(jobs.c.closes.is_(None), jobs.c.closes >= bindparam("today"))
NEWEST_FIRST = (jobs.c.posted.desc().nulls_last(), jobs.c.number.desc())

# To anyone but its owner, a pasted job does not exist. Ids from a request are looked up by these.
_VISIBLE = select(jobs).where(jobs.c.owner.is_(None) | (jobs.c.owner == bindparam("visitor")))
_JOB = _VISIBLE.where(jobs.c.id == bindparam("id"))
_JOBS = _VISIBLE.where(jobs.c.id.in_(bindparam("ids", expanding=True)))
_BY_NUMBER = select(jobs).where(jobs.c.number.in_(bindparam("numbers")))
_TEXTS = select(job_texts).where(job_texts.c.number == bindparam("number"))
_LATEST_ARRIVAL = (
    select(jobs.c.first_seen)
    .where(LISTED, jobs.c.first_seen.is_not(None))
    .order_by(jobs.c.first_seen.desc())
    .limit(1)
)


def in_chunks(values: Sequence[T], size: int = IDS_PER_QUERY) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def job(connection: Connection, id: str, visitor: str = "") -> RowMapping | None:
    if not SAFE_ID.fullmatch(id):
        return None
    return connection.execute(_JOB, {"id": id, "visitor": visitor}).mappings().first()


def jobs_by_id(
    connection: Connection, ids: Iterable[str], visitor: str = ""
) -> dict[str, RowMapping]:
    """Those of the jobs that exist for this visitor."""
    values = {"ids": list(filter(SAFE_ID.fullmatch, ids)), "visitor": visitor}
    rows = connection.execute(_JOBS, values).mappings()
    return {row["id"]: row for row in rows}


def jobs_by_number(connection: Connection, numbers: Iterable[int]) -> list[RowMapping]:
    """Those of the jobs that exist, in the order given."""
    wanted = [int(number) for number in numbers]
    rows = connection.execute(_BY_NUMBER, {"numbers": wanted}).mappings()
    found = {row["number"]: row for row in rows}
    return [found[number] for number in wanted if number in found]


def texts(connection: Connection, number: int) -> RowMapping:
    return connection.execute(_TEXTS, {"number": number}).mappings().one()


def latest_arrival(connection: Connection) -> float:
    """When the last job was first seen. Unlike the clock, it never passes a job being written."""
    return connection.scalar(_LATEST_ARRIVAL) or 0.0
