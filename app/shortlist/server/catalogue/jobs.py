"""Reading jobs by id, and the edition that tells a cache when any has changed."""

import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Generic, TypeVar

from sqlalchemy import Connection, Engine, RowMapping, bindparam, func, or_, select

from shortlist.contract.ids import JOB_ID_PATTERN
from shortlist.server.postings.posting import Posting
from shortlist.server.storage.database import upsert
from shortlist.server.storage.tables import facts, job_texts, jobs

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
_POSTING = (
    select(*({**jobs.c, **job_texts.c}[field.name] for field in fields(Posting)))
    .join_from(jobs, job_texts)
    .where(jobs.c.id == bindparam("id"))
)
_COUNT = select(func.count()).select_from(jobs).where(LISTED)
_EDITION = select(facts.c.value).where(facts.c.name == "catalogue")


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


def numbers_of(connection: Connection, ids: Sequence[str]) -> list[int]:
    chunks = (ids[start : start + IDS_PER_QUERY] for start in range(0, len(ids), IDS_PER_QUERY))
    queries = (select(jobs.c.number).where(jobs.c.id.in_(chunk)) for chunk in chunks)
    return [number for query in queries for number in connection.scalars(query)]


def texts(connection: Connection, number: int) -> RowMapping:
    return connection.execute(_TEXTS, {"number": number}).mappings().one()


def posting(connection: Connection, id: str) -> Posting | None:
    """For workers: it gives a pasted job too, whoever owns it."""
    if not SAFE_ID.fullmatch(id):
        return None
    row = connection.execute(_POSTING, {"id": id}).mappings().first()
    return Posting(**row) if row else None


def count(connection: Connection) -> int:
    """How many jobs an empty search finds."""
    return connection.execute(_COUNT).scalar_one()


def latest_arrival(connection: Connection) -> float:
    """When the last job was first seen. Unlike the clock, it never passes a job being written."""
    return connection.scalar(select(func.max(jobs.c.first_seen)).where(LISTED)) or 0.0


def edition(connection: Connection) -> str:
    """A value that changes whenever any job does. It is empty until there has been one."""
    return connection.scalar(_EDITION) or ""


def start_edition(connection: Connection) -> None:
    value = {"value": secrets.token_hex(8)}
    statement = upsert(connection, facts).values(name="catalogue", **value)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=value))


@dataclass(frozen=True)
class _Kept(Generic[T]):
    value: T
    engine: Engine
    edition: str
    begun: float


def once_an_edition(make: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """Keep a function's result until any job changes.

    An import starts editions faster than results can be made. So callers that waited share any
    result that was begun after they asked, and do not each make their own.
    """
    kept: _Kept[T] | None = None
    lock = threading.Lock()

    def get(connection: Connection) -> T:
        nonlocal kept
        asked, current = time.monotonic(), edition(connection)
        with lock:
            ours = kept if kept and kept.engine is connection.engine else None
            if ours and (ours.edition == current or ours.begun > asked):
                return ours.value
            begun, current = time.monotonic(), edition(connection)
            kept = _Kept(make(connection), connection.engine, current, begun)
            return kept.value

    return get
