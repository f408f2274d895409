"""The Carousel's cards."""

from functools import lru_cache
from typing import Annotated

from fastapi import Query

from shortlist.contract.limits import JOBS_PER_PAGE, MAX_EXCLUDED
from shortlist.contract.lists import CarouselCards
from shortlist.server.api import cards
from shortlist.server.api.ids import split_ids
from shortlist.server.api.routing import json_router
from shortlist.server.api.search_query import Filters
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.catalogue import jobs, search
from shortlist.server.matching.requirements import requirements
from shortlist.server.storage.database import Database
from shortlist.server.visitors import profiles

HIGHLIGHTS = 4

router = json_router("carousel")


class DealParameters(Filters):
    exclude: str = ""


@router.get("/carousel")
def deal_cards(visit: CurrentVisit, asked: Annotated[DealParameters, Query()]) -> CarouselCards:
    """Unvoted jobs, likeliest matches first. `exclude` names those that the page already has."""
    held = split_ids(asked.exclude, MAX_EXCLUDED)
    with visit.site.database.read() as connection:
        resume = profiles.resume(connection, visit.visitor.resume_key) or ""
        dealt = search.deal(
            connection, resume, visit.visitor.id, asked.query(), exclude=held, limit=JOBS_PER_PAGE
        )
        shown = cards.for_visitor(connection, visit, dealt)
    database = visit.site.database
    return {
        "ranked": True,
        "preparing": None,
        "ranking_failed": False,
        "jobs": [
            {**card, "highlights": _highlights(database, job["id"], job["digest"])}
            for card, job in zip(shown, dealt, strict=True)
        ],
    }


@lru_cache(maxsize=10_000)
def _highlights(database: Database, job: str, digest: str) -> list[str]:
    """The job's first requirements. `digest` keeps an older version's from being used."""
    with database.read() as connection:
        posting = jobs.posting(connection, job)
    return requirements(posting)[:HIGHLIGHTS] if posting else []
