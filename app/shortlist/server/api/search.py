"""A search's results, and the values that its filters offer."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from shortlist.contract.limits import JOBS_PER_PAGE
from shortlist.contract.lists import SearchResults, Sort, Suggestions
from shortlist.server.api import cards
from shortlist.server.api.routing import json_router
from shortlist.server.api.search_query import Filters
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue import search
from shortlist.server.catalogue.listing import current_listing

router = json_router("search")


class SearchParameters(Filters):
    sort: Sort | None = Field(
        None, description="By default `relevance` with words, `match` with a résumé, or `newest`."
    )
    page: int = Field(1, ge=1, le=10_000)


@router.get("/search")
def search_jobs(visit: CurrentVisit, asked: Annotated[SearchParameters, Query()]) -> SearchResults:
    sort = asked.sort or ("relevance" if asked.q else "newest")
    with visit.site.database.read() as connection:
        query = asked.query("newest" if sort == "match" else sort)
        found = search.find(
            connection, query, offset=(asked.page - 1) * JOBS_PER_PAGE, limit=JOBS_PER_PAGE
        )
        return {
            "total": found.total,
            "jobs": cards.for_visitor(connection, visit, found.jobs),
            "sort": sort,
            "ranked": True,
            "preparing": None,
            "ranking_failed": False,
            "unchecked": 0,
            "changes": [
                {"kind": change.kind, "typed": change.typed, "used": list(change.used)}
                for change in found.changes
            ],
            "cause": found.cause,
            "unfiltered": found.unfiltered,
            "latest": (listing := current_listing(connection)).latest_arrival,
            "samples_only": listing.samples_only,
        }


@router.get("/suggestions")
def filter_suggestions(visit: CurrentVisit) -> Suggestions:
    with visit.site.database.read() as connection:
        return search.suggestions(connection)
