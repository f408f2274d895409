"""A search's results, and the values that its filters offer."""

from typing import Annotated

from fastapi import Query

from shortlist.contract.limits import JOBS_PER_PAGE
from shortlist.contract.lists import SearchResults, Suggestions
from shortlist.server.api import cards
from shortlist.server.api.routing import json_router
from shortlist.server.api.search_query import SearchQuery
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue import search

router = json_router("search")


@router.get("/search")
def search_jobs(
    visit: CurrentVisit, query: SearchQuery, page: Annotated[int, Query(ge=1, le=10_000)] = 1
) -> SearchResults:
    with visit.site.database.read() as connection:
        found = search.find(
            connection, query, offset=(page - 1) * JOBS_PER_PAGE, limit=JOBS_PER_PAGE
        )
        shown = cards.for_visitor(connection, visit, found.jobs)
    return {"total": found.total, "jobs": shown}


@router.get("/suggestions")
def filter_suggestions(visit: CurrentVisit) -> Suggestions:
    with visit.site.database.read() as connection:
        return search.suggestions(connection)
