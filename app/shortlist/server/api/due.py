"""What is waiting for the visitor, as cards and as a calendar."""

from datetime import date, timedelta

from fastapi import Request, Response

from shortlist.contract.applications import KeptCards
from shortlist.server.api import cards, kept
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue.jobs import jobs_by_id
from shortlist.server.visitors import applications, history
from shortlist.server.visitors.calendar import calendar_of

router = json_router("shortlist")


@router.get("/shortlist/due")
def what_is_due(visit: CurrentVisit) -> KeptCards:
    """Jobs to follow up, those whose Apply link was followed, and kept ones that close soon.

    It allows a day either way, since the visitor's date may not be the server's.
    """
    visitor, days = visit.visitor.id, [str(date.today() + timedelta(n)) for n in (-1, 0, 1)]
    with visit.site.database.read() as connection:
        jobs = {job["id"]: job for job in history.shortlist(connection, visitor)}
        jobs |= jobs_by_id(connection, history.links_followed(connection, visitor), visitor)
        known = applications.recorded(connection, visitor, list(jobs.values()))
        summaries = {id: cards.summary(job) for id, job in jobs.items()}
        due = [jobs[id] for id in jobs if any(known[id].task(summaries[id], day) for day in days)]
        return {"jobs": kept.for_visitor(connection, visit, due)}


@router.get(
    "/shortlist.ics", response_class=Response, responses={200: {"content": {"text/calendar": {}}}}
)
def shortlist_as_a_calendar(request: Request, visit: CurrentVisit, job: str = "") -> Response:
    """Follow-ups, and the closing dates of jobs still to apply for. `job` asks for one job's."""
    visitor = visit.visitor.id
    with visit.site.database.read() as connection:
        jobs = [visit.job(connection, job)] if job else history.shortlist(connection, visitor)
        known = applications.recorded(connection, visitor, jobs)
    listed = [(cards.summary(each), known[each["id"]]) for each in jobs]
    return Response(
        calendar_of(listed, str(request.base_url).rstrip("/")),
        media_type="text/calendar",
        headers={"Content-Disposition": 'attachment; filename="shortlist.ics"'},
    )
