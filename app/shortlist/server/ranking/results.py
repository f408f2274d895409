"""A list as it stands for a visitor. Nothing here waits for a worker."""

import time
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from shortlist.contract.lists import Progress, RankingState
from shortlist.server.catalogue.listing import Places
from shortlist.server.catalogue.search import Search
from shortlist.server.ranking import store
from shortlist.server.ranking.lists import (
    JobList,
    Selection,
    blank_entries,
    carried_over,
    entries_by_words,
)
from shortlist.server.ranking.store import Owner
from shortlist.server.ranking.taste import Taste, taste_of
from shortlist.server.visitors.profiles import Visitor

RETRY_FAILED_AFTER = 60
NOTHING_TO_RANK: RankingState = {"ranked": True, "preparing": None, "ranking_failed": False}


@dataclass(frozen=True)
class Standing:
    search: Search
    places: Places
    """The list's jobs in the search's listing, in the best order so far."""
    state: RankingState
    unchecked: int = 0
    """How many of them might yet be left out for a blocker."""
    to_ask_for: Owner | None = None
    """Whose ranking must be asked for, if the order is not settled."""


def standing(connection: Connection, visitor: Visitor, wanted: JobList) -> Standing:
    selection = Selection(connection, visitor.id, wanted)
    listing = selection.listing
    if not (wanted.by_match or wanted.no_blockers) or not selection.places.size:
        return Standing(selection.search, selection.places, NOTHING_TO_RANK)

    taste = taste_of(connection, visitor.id)
    is_personal = visitor.has_resume or taste != Taste()
    owner = Owner(visitor.id if is_personal else store.SHARED, visitor.resume_key)
    ranking = store.load(connection, owner)
    failed = bool(ranking and ranking.failed and ranking.made > time.time() - RETRY_FAILED_AFTER)
    is_current = False
    if ranking is None or ranking.failed:
        entries = (
            entries_by_words(connection, listing, owner.resume_key)
            if wanted.by_match
            else blank_entries(listing)
        )
    elif ranking.is_of(listing):
        entries, is_current = ranking.entries, not wanted.by_match or ranking.taste == taste.key
    else:
        entries = carried_over(ranking.entries, listing)

    order = selection.arrange(entries)
    ranked = failed or (is_current and order.is_settled)
    unprepared = np.count_nonzero(~entries["prepared"][order.missing])
    progress: Progress | None = None
    if unprepared and ranking and not ranking.failed:
        progress = {"done": order.considered - int(unprepared), "total": order.considered}
    return Standing(
        selection.search,
        order.places,
        {"ranked": ranked, "preparing": progress, "ranking_failed": failed},
        unchecked=int(np.count_nonzero(~entries["scored"][order.places]) * wanted.no_blockers),
        to_ask_for=None if ranked else owner,
    )
