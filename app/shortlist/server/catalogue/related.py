"""What a job's page says about other jobs: similar ones, their pay, and the employer's."""

import statistics
from collections import Counter
from datetime import date
from functools import cache
from typing import Any, TypedDict

from sqlalchemy import Connection, RowMapping, Select, bindparam, func, select

from shortlist.server.catalogue import index, ranking
from shortlist.server.catalogue.jobs import LISTED, NEWEST_FIRST, OPEN
from shortlist.server.catalogue.terms import whole_title
from shortlist.server.storage.tables import jobs

PAY_PEERS = 20
# A similar title has at least this share, by weight, of the words that any other title could share.
LIKENESS = 0.25

_OTHER = ~jobs.c.withdrawn & (jobs.c.number != bindparam("number"))
_SAME_EMPLOYER = jobs.c.employer_key == bindparam("employer")
_OTHER_JOBS = (
    select(jobs).where(_SAME_EMPLOYER, _OTHER).order_by(*NEWEST_FIRST).limit(bindparam("limit"))
)
_LOCATIONS = (
    select(jobs.c.location, func.count(), func.count().filter(OPEN))
    .where(_SAME_EMPLOYER, LISTED)
    .group_by(jobs.c.location)
)


class EmployerSummary(TypedDict):
    name: str
    jobs: int
    open: int
    locations: list[str]


class PayComparison(TypedDict):
    """Midpoints of pay for a year: this job's, and the range over `count` similar jobs."""

    annual: float | None
    count: int
    low: float | None
    median: float | None
    high: float | None


def similar(connection: Connection, job: RowMapping, limit: int = 5) -> list[RowMapping]:
    """The jobs whose titles are most like this one's."""
    statement = _similar_jobs(connection.dialect.name)
    return list(connection.execute(statement, _like(connection, job, limit)).mappings())


def same_employer(connection: Connection, job: RowMapping, limit: int = 5) -> list[RowMapping]:
    """The employer's newest other jobs."""
    if not job["employer_key"]:
        return []
    values = {"employer": job["employer_key"], "number": job["number"], "limit": limit}
    return list(connection.execute(_OTHER_JOBS, values).mappings())


def employer_summary(connection: Connection, job: RowMapping) -> EmployerSummary:
    values = {"employer": job["employer_key"], "today": date.today()}
    rows = sorted(connection.execute(_LOCATIONS, values)) if job["employer_key"] else []
    places = Counter({location: count for location, count, _ in rows if location})
    return {
        "name": job["employer"],
        "jobs": sum(count for _, count, _ in rows),
        "open": sum(still_open for _, _, still_open in rows),
        "locations": [location for location, _ in places.most_common(3)],
    }


def pay_comparison(connection: Connection, job: RowMapping) -> PayComparison:
    values = _like(connection, job, PAY_PEERS) | {"currency": job["currency"]}
    peers = connection.execute(_similar_pay(connection.dialect.name), values)
    pay = [midpoint for peer in peers if (midpoint := _midpoint(*peer))]
    return {
        "annual": _midpoint(job["annual_min"], job["annual_max"]),
        "count": len(pay),
        "low": min(pay, default=None),
        "median": statistics.median(pay) if pay else None,
        "high": max(pay, default=None),
    }


def _midpoint(low: float | None, high: float | None) -> float | None:
    return (low + high) / 2 if low and high else low or high


def _like(connection: Connection, job: RowMapping, limit: int) -> dict[str, Any]:
    known = ranking.vocabulary(connection)
    weights = ranking.for_title(job["title"], known)
    least = int(LIKENESS * sum(weights[term] for term in weights if known.holders[term] > 1))
    weights[whole_title(job["title"])] = 1
    return {"number": job["number"], "least": least, "limit": limit, **index.weighed(weights)}


@cache
def _similar_jobs(dialect: str) -> Select[*tuple[Any, ...]]:
    hits = index.having_any(dialect)
    return (
        select(jobs)
        .join_from(hits, jobs, jobs.c.number == hits.c.number)
        .where(_OTHER, hits.c.weight >= bindparam("least"))
        .order_by(hits.c.weight.desc(), *NEWEST_FIRST)
        .limit(bindparam("limit"))
    )


@cache
def _similar_pay(dialect: str) -> Select[float | None, float | None]:
    return (
        _similar_jobs(dialect)
        .with_only_columns(jobs.c.annual_min, jobs.c.annual_max)
        .where(jobs.c.currency == bindparam("currency"))
        .where(func.coalesce(jobs.c.annual_min, jobs.c.annual_max).is_not(None))
    )
