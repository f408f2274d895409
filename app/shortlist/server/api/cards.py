"""Jobs as the API shows them."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import Connection, RowMapping

from shortlist.contract.jobs import Card, Distance, JobSummary, Pay
from shortlist.server import presence
from shortlist.server.api.visit import Visit
from shortlist.server.catalogue.wishes import Wishes
from shortlist.server.places.place import Place, decode
from shortlist.server.visitors import applications, settings


def summary(job: RowMapping) -> JobSummary:
    posted, closes = job["posted"], job["closes"]
    return {
        "id": job["id"],
        "title": job["title"],
        "employer": job["employer"],
        "location": job["location"],
        "remote": job["remote"],
        "hybrid": job["hybrid"],
        "url": job["url"],
        "sample": job["sample"],
        "pay": _pay(job),
        "hours": job["hours"],
        "employment_type": job["employment_type"],
        "posted": posted and posted.isoformat(),
        "closes": closes and closes.isoformat(),
        "closed": job["withdrawn"] or bool(closes and closes < date.today()),
    }


def for_visitor(
    connection: Connection,
    visit: Visit,
    jobs: Sequence[RowMapping],
    origins: Sequence[Place] | None = None,
) -> list[Card]:
    """With the visitor's choices, and whichever scores have been started.

    Distances are from the nearest of `origins`, or else of the towns that they wish for.
    """
    if origins is None:
        origins = Wishes.of(settings.preferences(connection, visit.visitor.id)).towns
    ids = [job["id"] for job in jobs]
    scores = visit.site.scores.look_up(connection, visit.visitor, ids)
    chosen = applications.chosen(connection, visit.visitor.id, jobs)
    online = presence.online(connection)
    return [
        {
            **summary(job),
            "distance": _distance(job, origins),
            "copies": 0,
            "section": None,
            "online": job["employer_key"] in online,
            "score": scores.get(job["id"]),
            **chosen[job["id"]],
        }
        for job in jobs
    ]


def _distance(job: RowMapping, origins: Sequence[Place]) -> Distance | None:
    """There is none to a remote job, nor to one that is somewhere in a wide area."""
    places = [place for place in decode(job["places"]) if place.point]
    pairs = [(origin.km_to(p), p.radius, origin.unit) for origin in origins for p in places]
    if job["remote"] or not pairs:
        return None
    km, radius, unit = min(pairs, key=lambda pair: pair[0] - pair[1])
    return None if radius and km <= 2 * radius else {"km": round(km, 1), "unit": unit}


def _pay(job: RowMapping) -> Pay | None:
    if not (job["pay_min"] or job["pay_max"]):
        return None
    return {
        "min": job["pay_min"],
        "max": job["pay_max"],
        "period": job["pay_period"],
        "currency": job["currency"],
    }
