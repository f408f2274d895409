"""Lists of jobs: a search's results, the Carousel's cards and the shortlist."""

from datetime import date, timedelta
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse

from shortlist.screens.carousel import MOST_EXCLUDED
from shortlist.screens.search import PAGE
from shortlist.server.api import cards
from shortlist.server.api.ids import Ids, split_ids
from shortlist.server.api.limits import QUERY_CHARACTERS
from shortlist.server.api.visit import Visiting
from shortlist.server.catalogue import jobs, search
from shortlist.server.matching.requirements import requirements
from shortlist.server.storage.database import Database
from shortlist.server.visitors import history, profiles
from shortlist.server.visitors.spreadsheet import shortlist_csv

HIGHLIGHTS = 4

router = APIRouter(tags=["lists"])

Words = Annotated[str, Query(max_length=QUERY_CHARACTERS)]


async def _query(
    q: Words = "",
    employer: Words = "",
    location: Words = "",
    pay: Annotated[float, Query(ge=0, le=1e12, description="The least pay, `per` period.")] = 0,
    per: Literal["year", "hour"] = "year",
    days: Annotated[int, Query(ge=0, le=36500, description="Posted within this many days.")] = 0,
    open: bool = False,
) -> search.Query:
    return search.Query(
        text=q,
        employer=employer,
        location=location,
        min_pay=pay if per == "year" else None,
        min_hourly_pay=pay if per == "hour" else None,
        since=date.today() - timedelta(days) if days else None,
        open_only=open,
    )


Searching = Annotated[search.Query, Depends(_query)]


@router.get("/search")
def search_jobs(
    visit: Visiting, query: Searching, page: Annotated[int, Query(ge=1, le=10_000)] = 1
) -> JSONResponse:
    with visit.site.database.read() as connection:
        found = search.find(connection, query, offset=(page - 1) * PAGE, limit=PAGE)
        shown = cards.personal(connection, visit.visitor, found.jobs)
    return JSONResponse({"total": found.total, "jobs": shown})


@router.get("/suggestions")
def filter_suggestions(visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        return JSONResponse(search.suggestions(connection))


@router.get("/carousel")
def deal_cards(visit: Visiting, query: Searching, exclude: str = "") -> JSONResponse:
    """Unvoted jobs, likeliest matches first. `exclude` names those that the page already has."""
    held = split_ids(exclude, MOST_EXCLUDED)
    with visit.site.database.read() as connection:
        resume = profiles.resume(connection, visit.visitor.resume_key) or ""
        dealt = search.deal(connection, resume, visit.visitor.id, query, exclude=held, limit=PAGE)
        shown = cards.personal(connection, visit.visitor, dealt)
    for card, job in zip(shown, dealt, strict=True):
        card["highlights"] = _highlights(visit.site.database, job["id"], job["digest"])
    return JSONResponse({"jobs": shown})


@lru_cache(maxsize=10_000)
def _highlights(database: Database, job: str, digest: str) -> list[str]:
    """The job's first requirements. `digest` keeps an older version's from being used."""
    with database.read() as connection:
        posting = jobs.posting(connection, job)
    return requirements(posting)[:HIGHLIGHTS] if posting else []


@router.get("/jobs")
def jobs_by_id(visit: Visiting, ids: Ids) -> JSONResponse:
    with visit.site.database.read() as connection:
        found = list(jobs.jobs_by_id(connection, ids).values())
        return JSONResponse({"jobs": cards.personal(connection, visit.visitor, found)})


@router.get("/shortlist")
def shortlist(visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        kept = history.shortlist(connection, visit.visitor.id)
        return JSONResponse({"jobs": cards.personal(connection, visit.visitor, kept)})


@router.get("/shortlist.csv", response_class=Response)
def shortlist_as_a_spreadsheet(visit: Visiting) -> Response:
    with visit.site.database.read() as connection:
        kept = history.shortlist(connection, visit.visitor.id)
        shown = cards.personal(connection, visit.visitor, kept)
    references = {job["id"]: job["reference"] for job in kept}
    return Response(
        shortlist_csv(shown, references),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="shortlist.csv"'},
    )
