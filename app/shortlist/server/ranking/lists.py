"""A list of jobs as it stands for a visitor. Nothing here waits for a worker."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from sqlalchemy import Connection

from shortlist.contract.lists import Progress, RankingState, Suitability
from shortlist.server.catalogue.listing import Indices, Listing
from shortlist.server.catalogue.prepared import UNPREPARED
from shortlist.server.catalogue.search import Query, Search
from shortlist.server.catalogue.terms import IN_TITLE, JOINING_WORDS, terms
from shortlist.server.catalogue.wishes import Wishes
from shortlist.server.ranking import scores
from shortlist.server.ranking.decisions import Decisions
from shortlist.server.ranking.sections import NO_WISHES, Sections
from shortlist.server.ranking.taste import Points, Taste
from shortlist.server.scoring import people
from shortlist.server.visitors import profiles, settings
from shortlist.server.visitors.profiles import Visitor

BEST_BY_TITLE = 45
"""A job that has no score yet is shown before poor matches, but after good ones."""
FEW_UNPREPARED = 20
"""So few are prepared in a moment, and meanwhile simply come last."""
MOVED_BY_VOTES = 500
"""Only the head of a list is compared with the jobs that were voted on."""
TIER = 1000
"""No number of points lifts a job from one part of a list into the part before."""

NOTHING_TO_RANK: RankingState = {"ranked": True, "preparing": None, "ranking_failed": False}


@dataclass(frozen=True)
class JobList:
    """A search's results or, if `undecided`, the Carousel's cards."""

    query: Query
    by_match: bool | None
    """With None, it is ordered by match only if the visitor has wishes."""
    no_blockers: bool = False
    undecided: bool = False
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    search: Search
    indices: Indices
    """The list's jobs in the search's listing, in the best order so far."""
    state: RankingState
    sections: Sections | None = None
    """Only a list that is ordered by match has them."""
    suitability: Suitability = field(default_factory=NO_WISHES.copy)
    unchecked: int = 0
    """How many of them might yet be left out for a blocker."""
    awaits_person: bool = False
    awaited_jobs: list[int] = field(default_factory=list)
    """The numbers of the first jobs that are still to be prepared."""


def standing(connection: Connection, visitor: Visitor, wanted: JobList) -> Standing:
    preferences = settings.preferences(connection, visitor.id)
    search = Search(connection, replace(wanted.query, wishes=Wishes.of(preferences)))
    by_match = bool(search.wishes) if wanted.by_match is None else wanted.by_match
    listing, indices = search.listing, search.ordered()
    if by_match or wanted.undecided:
        decisions = Decisions(connection, visitor.id, listing)
    if wanted.undecided:
        indices = decisions.left(indices, wanted.exclude)
    if not (by_match or wanted.no_blockers):
        return Standing(search, indices, NOTHING_TO_RANK)

    person = people.look_up(connection, visitor)
    found = scores.of_listing(None if isinstance(person, str) else person, listing)
    unprepared = listing.records.rows == UNPREPARED
    unscored = unprepared | isinstance(person, str)
    progress: Progress = {
        "done": int(np.count_nonzero(~unprepared[indices])),
        "total": len(indices),
    }
    if wanted.no_blockers:
        indices = indices[~found.blocked[indices]]
    sections = None
    if by_match:
        points, same_work = found.score, found.same_work
        if isinstance(person, str) or progress["total"] - progress["done"] > FEW_UNPREPARED:
            points = np.where(unscored, _by_title(connection, visitor, listing), points)
            same_work = same_work | (unscored & (points > 0))
        # A search's words say which work is wanted, and without a score nothing does.
        if wanted.query.text.strip() or isinstance(person, str) or not visitor.has_profile:
            same_work = np.ones(listing.size, bool)
        taste = Taste(connection, listing, decisions, preferences["avoid"])
        sections = Sections(search, same_work, taste.unwanted)
        indices = _by_match(indices, TIER * sections.tiers - points, taste)

    failed, is_whole = person == "failed", progress["done"] == progress["total"]
    waiting = int(np.count_nonzero(unscored[indices])) * (not failed)
    return Standing(
        search,
        indices,
        {
            "ranked": not waiting,
            "preparing": progress if waiting and not is_whole else None,
            "ranking_failed": failed and bool(progress["total"]),
        },
        sections,
        sections.suitability(indices, preferences) if sections else NO_WISHES,
        unchecked=waiting * wanted.no_blockers,
        awaits_person=person == "pending" and bool(waiting),
        awaited_jobs=listing.numbers[indices[unprepared[indices]][:FEW_UNPREPARED]].tolist()
        if waiting
        else [],
    )


def _by_match(indices: Indices, key: Points, taste: Taste) -> Indices:
    """The lowest key comes first, once the visitor's taste has moved it. Ties stay as given."""
    key = key - taste.for_words_and_refusals()
    indices = indices[np.argsort(key[indices], kind="stable")]
    head = indices[:MOVED_BY_VOTES]
    head[:] = head[np.argsort(key[head] - taste.for_similar_votes(head), kind="stable")]
    return indices


def _by_title(connection: Connection, visitor: Visitor, listing: Listing) -> Points:
    """What can be said without the model: how much of the person's roles each title has."""
    person = profiles.person(connection, visitor.id)
    roles = person.roles or (person.headline, *(job.title for job in person.positions[:2]))
    words = [term for term in terms(" ".join(roles)) if term not in JOINING_WORDS]
    weights = listing.weigh(connection, Counter((IN_TITLE + word,) for word in words))
    return np.asarray(BEST_BY_TITLE * weights // weights.max(initial=1), np.int16)
