"""A hiring desk's data: one employer's views and Yes votes, without who made them.

A Yes is counted only while it is its visitor's choice, so no visitor adds more than one to a job.
"""

import hashlib
import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, exists, func, select

from shortlist.server.catalogue.jobs import LISTED
from shortlist.server.catalogue.terms import fold
from shortlist.server.storage.tables import choices, jobs, reports
from shortlist.server.telemetry.audience import Audience
from shortlist.server.visitors.tokens import SIMULATED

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
    """The past day. The views and the list end at `until`, where the news takes over."""

    since: float
    until: float
    counts: dict[str, int]
    latest: list[Arrival]


_STANDING_YES = exists().where(
    choices.c.visitor == reports.c.owner,
    choices.c.job == reports.c.job,
    choices.c.kind == "vote",
    choices.c.report == reports.c.id,
    choices.c.value == "yes",
)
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
    views = past.with_only_columns(func.count()).where(reports.c.kind == "view")
    votes = yes_votes(connection, employer_key, audience, since)
    latest = past.order_by(reports.c.received.desc(), reports.c.at.desc()).limit(MOST_SHOWN)
    return History(
        since,
        until,
        {"view": connection.scalar(views) or 0, "vote": votes},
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


def yes_votes(connection: Connection, employer_key: str, audience: Audience, since: float) -> int:
    standing = _reports(employer_key, audience, since).where(_STANDING_YES)
    return connection.scalar(standing.with_only_columns(func.count())) or 0


def any_vote(connection: Connection, employer_key: str, audience: Audience, since: float) -> bool:
    """Whether the count of Yes votes may have risen or fallen. It costs less than counting."""
    votes = _reports(employer_key, audience, since).where(reports.c.kind == "vote")
    return connection.execute(votes.limit(1)).first() is not None


def _arrivals(employer_key: str, audience: Audience, since: float) -> Select[*tuple[Any, ...]]:
    return _reports(employer_key, audience, since).where((reports.c.kind == "view") | _STANDING_YES)


def _reports(employer_key: str, audience: Audience, since: float) -> Select[*tuple[Any, ...]]:
    simulated = reports.c.owner.startswith(SIMULATED)
    return (
        select(reports, jobs.c.title)
        .select_from(reports.join(jobs, jobs.c.id == reports.c.job))
        .where(
            LISTED,
            jobs.c.employer_key == employer_key,
            reports.c.received >= since,
            simulated if audience == "simulated" else ~simulated,
        )
    )


def _arrival(row: Row[*tuple[Any, ...]]) -> Arrival:
    key = hashlib.sha256(f"{row.owner}:{row.id}".encode()).hexdigest()[:16]
    return Arrival(key, row.kind, row.job, row.title, row.received)
