"""Finding the jobs that match a search, and putting them in order."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, RowMapping

from shortlist.contract.lists import Suggestions
from shortlist.server.catalogue import employers, relevance
from shortlist.server.catalogue.geography import Geography
from shortlist.server.catalogue.job_types import JobType
from shortlist.server.catalogue.jobs import jobs_by_number
from shortlist.server.catalogue.listing import Indices, Listing, Mask, current_listing
from shortlist.server.catalogue.terms import fold, type_term
from shortlist.server.catalogue.wishes import Fit, Fits, Wishes
from shortlist.server.catalogue.wording import Change, Wording
from shortlist.server.places import typed
from shortlist.server.places.place import Place
from shortlist.server.postings.pay import LIKE_DOLLARS, WRITTEN_AS_DOLLARS
from shortlist.server.postings.posting import FULL_TIME_HOURS

SUGGESTIONS = 100
FARTHEST_KM = 30_000

Sort = Literal["relevance", "newest", "pay", "closing"]


@dataclass(frozen=True)
class Query:
    text: str = ""
    employer: str = ""
    location: str = ""
    km: float | None = None
    """The distance from `location`, if that is a town."""
    min_pay: float | None = None
    """A year's pay that the top of a job's range must reach."""
    since: date | None = None
    open_only: bool = False
    min_hourly_pay: float | None = None
    """The same for an hour. A salary counts as full-time."""
    currency: str = ""
    """Of the least pay: a code, `$` for dollars, or empty for the results' usual currency."""
    remote: bool = False
    job_types: tuple[JobType, ...] = ()
    """A job must be of one of these, if there are any."""
    first_seen_after: float | None = None
    """A time that `jobs.latest_arrival` gave, to find the jobs that have come since."""
    exact: bool = False
    """Correct no spelling, and add no other names."""
    sort: Sort = "relevance"
    fold: bool = False
    """Give one posting of each job."""
    wishes: Wishes = field(default_factory=Wishes)
    """They hide no job. They settle `Search.fits`, and which of a job's postings is shown."""

    def wishes_in_force(self) -> Wishes:
        """A filter overrules the wish of its kind."""
        return Wishes(
            () if self.location else self.wishes.places,
            () if self.remote else self.wishes.workplaces,
            None if self.min_pay or self.min_hourly_pay else self.wishes.pay,
        )

    def origins(self) -> list[Place]:
        """The towns that distances are measured from."""
        place = typed.locate(self.location) if self.location else None
        return [place] if place and place.point else self.wishes.towns


@dataclass(frozen=True)
class Found:
    total: int
    jobs: list[RowMapping]
    changes: tuple[Change, ...] = ()
    cause: Literal["catalogue", "words", "filters", "blockers"] | None = None
    """Why nothing was found: there are no jobs, none has the words, or a filter hides them."""
    unfiltered: int = 0
    """How many jobs the words alone find."""


def suggestions(connection: Connection) -> Suggestions:
    """The commonest employers and locations, for the filters to offer."""
    listing = current_listing(connection)
    return {
        "employers": listing.employers.commonest(SUGGESTIONS),
        "locations": listing.locations.commonest(SUGGESTIONS),
    }


class Search:
    """The listed jobs that match a query. `unfolded` has every posting of those in `matches`."""

    def __init__(self, connection: Connection, query: Query) -> None:
        self.connection = connection
        self.query = query
        self.listing = current_listing(connection)
        self.wording = Wording(connection, self.listing, query.text, exact=query.exact)
        self.wishes = query.wishes_in_force()
        self.unfolded = self.wording.matches & _passing(connection, self.listing, query)
        if query.location.strip():
            self.unfolded &= self.geography.searched(query.location, query.km, remote=query.remote)
        if query.min_pay or query.min_hourly_pay:
            self.unfolded &= _paying(self.listing, query, self.unfolded)
        self.matches = self._folded() if query.fold else self.unfolded

    @cached_property
    def geography(self) -> Geography:
        return Geography(self.listing)

    @cached_property
    def fits(self) -> Fits:
        """Each listed job's `Fit` with the wishes."""
        return self.wishes.fits(self.listing, self.geography)

    def copies(self, index: int) -> int:
        """How many other postings are folded into this one."""
        return int(self._postings[self.listing.groups.codes[index]]) - 1 if self.query.fold else 0

    @cached_property
    def _postings(self) -> NDArray[np.intp]:
        groups = self.listing.groups
        return np.bincount(groups.codes[self.unfolded], minlength=len(groups.values))

    def _folded(self) -> Mask:
        """Of each job's postings: an open one, then one that suits, the nearest, and the newest."""
        listing = self.listing
        repeated = self.unfolded & (self._postings > 1)[listing.groups.codes]
        indices = np.flatnonzero(repeated)
        if not indices.size:
            return self.unfolded
        km = np.full(indices.size, FARTHEST_KM)
        for origin in self.query.origins():
            km = np.minimum(km, self.geography.km_from(origin)[indices])
        worse = listing.closed()[indices] * len(Fit) + self.fits[indices]
        keys = ((worse * (FARTHEST_KM + 1) + km.astype(np.int64)) << 32) + indices
        best = np.full(len(listing.groups.values), keys.max())
        np.minimum.at(best, listing.groups.codes[indices], keys)
        folded = self.unfolded & ~repeated
        folded[indices[keys == best[listing.groups.codes[indices]]]] = True
        return folded

    def ordered(self) -> Indices:
        """In the query's order. Closed jobs come last, and ties newest first."""
        listing = self.listing
        keys: list[NDArray[Any]] = []
        match self.query.sort:
            case "relevance":
                keys = [-listing.weigh(self.connection, relevance.for_search(self.wording))]
            case "pay":
                # Sums in different currencies cannot be compared, so each has its turn.
                unpaid = (listing.pay == 0) & (listing.hourly_pay == 0)
                # The commonest is first, with the sums whose currency the posting does not name.
                turn = {name: n for n, name in enumerate(listing.currencies.commonest())}
                turns = np.array([turn.get(name, 0) for name in listing.currencies.values], int)
                currency = turns[listing.currencies.codes]
                keys = [unpaid, currency * ~unpaid, -listing.pay, -listing.hourly_pay]
            case "closing":
                keys = [np.where(listing.closed(), 0, listing.closes)]
        return _sorted(np.flatnonzero(self.matches), listing.closed(), *keys)

    def page(self, indices: Indices, offset: int, limit: int) -> Found:
        """`indices` are the jobs that match, in order, less any that the caller has left out."""
        worded = self.wording.matches
        groups = np.bincount(self.listing.groups.codes[worded]) if self.query.fold else worded
        unfiltered = int(np.count_nonzero(groups))
        numbers = self.listing.numbers[indices[offset : offset + limit]]
        rows = jobs_by_number(self.connection, numbers)
        found = Found(len(indices), rows, tuple(self.wording.changes), None, unfiltered)
        if found.total:
            return found
        if not self.listing.size:
            return replace(found, cause="catalogue")
        if self.matches.any():
            return replace(found, cause="blockers")
        return replace(found, cause="filters" if unfiltered else "words")


def _passing(connection: Connection, listing: Listing, query: Query) -> Mask:
    """The jobs that pass every filter but those of place and pay."""
    passing = ~listing.closed() if query.open_only else np.ones(listing.size, dtype=bool)
    if fold(query.employer):
        passing &= employers.named(listing, query.employer)
    if query.job_types:
        types = relevance.Weights((type_term(name),) for name in query.job_types)
        passing &= listing.weigh(connection, types) > 0

    if query.remote:
        passing &= listing.remote
    if query.since:
        passing &= listing.posted >= query.since.toordinal()
    if query.first_seen_after is not None:
        passing &= listing.first_seen > query.first_seen_after
    return passing


def _paying(listing: Listing, query: Query, candidates: Mask) -> Mask:
    """The jobs that pay enough, in a currency that the query's amount can be compared with."""
    salaried = listing.pay / (52 * FULL_TIME_HOURS)
    rates = np.where(listing.hourly_pay > 0, listing.hourly_pay, salaried)
    enough: Mask = (listing.pay >= (query.min_pay or 0)) & (rates >= (query.min_hourly_pay or 0))
    if query.currency == "$":
        comparable = WRITTEN_AS_DOLLARS & LIKE_DOLLARS
    elif query.currency:
        comparable = {query.currency}
    else:
        counts = np.bincount(listing.currencies.codes[candidates & (rates > 0)])
        usual = listing.currencies.values[counts.argmax()] if counts.size else ""
        comparable = LIKE_DOLLARS if usual in LIKE_DOLLARS else {usual}
    return enough & listing.currencies.is_in({"", *comparable})


def _sorted(indices: Indices, *keys: NDArray[Any]) -> Indices:
    """The indices by each key in turn, least first."""
    return indices[np.lexsort([key[indices] for key in reversed(keys)])]
