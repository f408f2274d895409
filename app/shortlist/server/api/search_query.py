"""The words and filters in a query string, which a search and the Carousel share."""

from datetime import date, timedelta
from typing import Annotated, Literal

from fastapi import Depends, Query

from shortlist.contract.limits import MAX_QUERY_CHARACTERS
from shortlist.server.catalogue import search

Words = Annotated[str, Query(max_length=MAX_QUERY_CHARACTERS)]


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


SearchQuery = Annotated[search.Query, Depends(_query)]
