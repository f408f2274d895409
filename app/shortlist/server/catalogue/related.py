"""What a job's page says about other jobs: similar ones, their pay, and the employer's."""

import statistics
from collections import Counter
from datetime import date

from sqlalchemy import Connection, RowMapping, bindparam, func, select

from shortlist.contract.jobs import EmployerSummary, PayComparison
from shortlist.server.catalogue.jobs import LISTED, NEWEST_FIRST, OPEN, jobs_by_number
from shortlist.server.catalogue.listing import current_listing
from shortlist.server.catalogue.titles import neighbours
from shortlist.server.storage.tables import jobs

PAY_PEERS = 20
# The least likeness of a job worth suggesting, and of one whose pay is worth comparing.
SIMILAR = 0.3
COMPARABLE = 0.55

_OTHER = LISTED & ~jobs.c.withdrawn & (jobs.c.number != bindparam("number"))
_SAME_EMPLOYER = jobs.c.employer_key == bindparam("employer")
_OTHER_JOBS = (
    select(jobs)
    .where(_SAME_EMPLOYER, _OTHER)
    .order_by(OPEN.desc(), *NEWEST_FIRST)
    .limit(bindparam("limit"))
)
_PAY = select(*jobs.c["number", "annual_min", "annual_max"]).where(
    jobs.c.number.in_(bindparam("numbers")), jobs.c.currency == bindparam("currency")
)
_LOCATIONS = (
    select(jobs.c.location, func.count(), func.count().filter(OPEN))
    .where(_SAME_EMPLOYER, LISTED)
    .group_by(jobs.c.location)
)


def similar(connection: Connection, job: RowMapping, limit: int = 5) -> list[RowMapping]:
    """The open jobs whose titles are most like this one's."""
    listing = current_listing(connection)
    near = neighbours(connection, listing, job, among=~listing.closed())[:limit]
    return jobs_by_number(connection, [number for number, likeness in near if likeness >= SIMILAR])


def same_employer(connection: Connection, job: RowMapping, limit: int = 5) -> list[RowMapping]:
    """The employer's other jobs: open ones first, and the newest of those."""
    if not job["employer_key"]:
        return []
    values = {"employer": job["employer_key"], "number": job["number"], "limit": limit}
    return list(connection.execute(_OTHER_JOBS, values | {"today": date.today()}).mappings())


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
    """Closed jobs count too: what they offered is still evidence."""
    listing = current_listing(connection)
    near = neighbours(connection, listing, job, among=(listing.pay > 0) & ~listing.withdrawn)
    comparable = [number for number, likeness in near if likeness >= COMPARABLE]
    rows = connection.execute(_PAY, {"numbers": comparable, "currency": job["currency"]}).all()
    midpoints = {number: _midpoint(low, high) for number, low, high in rows}
    pay = list(filter(None, map(midpoints.get, comparable)))[:PAY_PEERS]
    return {
        "annual": _midpoint(job["annual_min"], job["annual_max"]),
        "count": len(pay),
        "low": min(pay, default=None),
        "median": statistics.median(pay) if pay else None,
        "high": max(pay, default=None),
        "currency": job["currency"],
    }


def _midpoint(low: float | None, high: float | None) -> float | None:
    return (low + high) / 2 if low and high else low or high
