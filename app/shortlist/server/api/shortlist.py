"""The jobs that a visitor has kept."""

from fastapi import Response

from shortlist.contract.lists import Cards
from shortlist.server.api import cards
from shortlist.server.api.ids import Ids
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue import jobs
from shortlist.server.visitors import history
from shortlist.server.visitors.spreadsheet import shortlist_csv

router = json_router("shortlist")


@router.get("/jobs")
def jobs_by_id(visit: CurrentVisit, ids: Ids) -> Cards:
    """Cards for jobs whose votes are still on their way, and so are not yet in the shortlist."""
    with visit.site.database.read() as connection:
        found = list(jobs.jobs_by_id(connection, ids).values())
        return {"jobs": cards.for_visitor(connection, visit, found)}


@router.get("/shortlist")
def shortlist(visit: CurrentVisit) -> Cards:
    with visit.site.database.read() as connection:
        kept = history.shortlist(connection, visit.visitor.id)
        return {"jobs": cards.for_visitor(connection, visit, kept)}


@router.get(
    "/shortlist.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def shortlist_as_a_spreadsheet(visit: CurrentVisit) -> Response:
    with visit.site.database.read() as connection:
        kept = history.shortlist(connection, visit.visitor.id)
        shown = cards.for_visitor(connection, visit, kept)
    references = {job["id"]: job["reference"] for job in kept}
    return Response(
        shortlist_csv(shown, references),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="shortlist.csv"'},
    )
