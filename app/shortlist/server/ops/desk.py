"""A hiring desk's data: one employer's views and Yes votes, without who made them."""

import hashlib
import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from shortlist.server.catalogue.jobs import LISTED
from shortlist.server.catalogue.terms import fold
from shortlist.server.ops.audience import Audience
from shortlist.server.storage.tables import jobs, reports
from shortlist.server.visitors.passes import SIMULATED

HISTORY = 24 * 3600
# A report is stamped before it commits, and by any machine's clock, so one can turn up behind
# others. Each look at the news goes over this many seconds again.
OVERLAP = 10
MOST_SHOWN = 50
MOST_NEWS = 1000
MOST_EMPLOYERS = 100


@dataclass(frozen=True)
class Employer:
    key: str
    name: str
    jobs: int


@dataclass(frozen=True)
class Arrival:
    key: str
    kind: str
    job: str
    title: str
    time: float


@dataclass(frozen=True)
class History:
    """The past day, up to the time from which the news takes over."""

    since: float
    until: float
    counts: dict[str, int]
    latest: list[Arrival]


_EMPLOYERS = (
    select(jobs.c.employer_key, func.min(jobs.c.employer), func.count())
    .where(LISTED, jobs.c.employer_key != "")
    .group_by(jobs.c.employer_key)
)


def employers(connection: Connection, text: str) -> list[Employer]:
    """Those with the most jobs first."""
    named = _EMPLOYERS.where(jobs.c.employer_key.contains(fold(text), autoescape=True))
    largest = named.order_by(func.count().desc(), jobs.c.employer_key).limit(MOST_EMPLOYERS)
    return [Employer(*row) for row in connection.execute(largest)]


def employer(connection: Connection, key: str) -> Employer | None:
    row = connection.execute(_EMPLOYERS.where(jobs.c.employer_key == key)).first()
    return Employer(*row) if row else None


def history(connection: Connection, employer_key: str, audience: Audience) -> History:
    until = time.time() - OVERLAP
    since = until - HISTORY
    past = _arrivals(employer_key, audience, since).where(reports.c.received < until)
    counts = past.with_only_columns(reports.c.kind, func.count()).group_by(reports.c.kind)
    latest = past.order_by(reports.c.received.desc(), reports.c.at.desc()).limit(MOST_SHOWN)
    return History(
        since,
        until,
        {"view": 0, "vote": 0} | {row.kind: row[1] for row in connection.execute(counts)},
        [_arrival(row) for row in connection.execute(latest)],
    )


def news(
    connection: Connection, employer_key: str, audience: Audience, since: float
) -> tuple[list[Arrival], float]:
    """The arrivals from `since`, oldest first, and the `since` for the next look."""
    following = max(since, time.time() - OVERLAP)
    oldest = _arrivals(employer_key, audience, since).order_by(reports.c.received, reports.c.at)
    found = [_arrival(row) for row in connection.execute(oldest.limit(MOST_NEWS))]
    return found, found[-1].time if len(found) == MOST_NEWS else following


def _arrivals(employer_key: str, audience: Audience, since: float) -> Select[*tuple[Any, ...]]:
    simulated = reports.c.owner.startswith(SIMULATED)
    return (
        select(reports, jobs.c.title)
        .select_from(reports.join(jobs, jobs.c.id == reports.c.job))
        .where(
            jobs.c.employer_key == employer_key,
            reports.c.received >= since,
            (reports.c.kind == "view") | ((reports.c.kind == "vote") & (reports.c.value == "yes")),
            simulated if audience == "simulated" else ~simulated,
        )
    )


def _arrival(row: Row[*tuple[Any, ...]]) -> Arrival:
    key = hashlib.sha256(f"{row.owner}:{row.id}".encode()).hexdigest()[:16]
    return Arrival(key, row.kind, row.job, row.title, row.received)
