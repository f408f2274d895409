"""Saved searches, each with the number of jobs that are new in it."""

from dataclasses import replace
from urllib.parse import parse_qsl

from pydantic import ValidationError
from sqlalchemy import Connection

from shortlist.contract.searches import NewJobs, SavedSearches
from shortlist.server.api.routing import json_router
from shortlist.server.api.search_query import Filters
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue import jobs, search
from shortlist.server.visitors import searches

router = json_router("search")


@router.get("/searches")
def saved_searches(visit: CurrentVisit) -> SavedSearches:
    """Reports of the kinds `search` and `seen` change these. A count includes jobs that the
    search's `no_blockers` will hide, since those are known only once they are scored."""
    with visit.site.database.read() as connection:
        latest = jobs.latest_arrival(connection)
        followed = searches.followed(connection, visit.visitor.id)

        def new_jobs(query: str, after: float | None) -> NewJobs:
            if after is None or after >= latest:
                return {"query": query, "after": repr(latest), "count": 0}
            return {"query": query, "after": repr(after), "count": _count(connection, query, after)}

        return {
            "searches": [new_jobs(*each) for each in followed.after_by_query.items()],
            "everything": new_jobs("", followed.everything_after),
            "latest": repr(latest),
            "at": followed.at,
        }


def _count(connection: Connection, query: str, after: float) -> int:
    try:
        wanted = Filters.model_validate(dict(parse_qsl(query))).query()
    except ValidationError:  # Opening the search says what is wrong with it.
        return 0
    new = replace(wanted, first_seen_after=after, open_only=True, fold=True)
    return int(search.Search(connection, new).matches.sum())
