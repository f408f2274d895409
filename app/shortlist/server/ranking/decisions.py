"""The jobs that a visitor has voted on or applied for. Deciding a posting decides its copies."""

from collections.abc import Collection

import numpy as np
from sqlalchemy import Connection, bindparam, select

from shortlist.server.catalogue.jobs import jobs_by_id
from shortlist.server.catalogue.listing import Indices, Listing
from shortlist.server.storage.tables import choices, jobs

_LATEST_FIRST = (
    select(jobs.c.number, jobs.c.group_key, choices.c.kind, choices.c.value)
    .join_from(choices, jobs, jobs.c.id == choices.c.job)
    .where(choices.c.visitor == bindparam("visitor"), choices.c.kind.in_(["vote", "stage"]))
    .order_by(choices.c.at.desc(), choices.c.report.desc())
)


class Decisions:
    """`liked` and `refused` are the numbers of postings, the latest first."""

    def __init__(self, connection: Connection, visitor: str, listing: Listing) -> None:
        self._connection = connection
        self._listing = listing
        rows = connection.execute(_LATEST_FIRST, {"visitor": visitor}).all()
        # Of the votes on a job's postings, the latest counts.
        votes = {group: value for _, group, kind, value in reversed(rows) if kind == "vote"}
        self._groups = {
            n: g for n, g, kind, value in rows if value and (kind != "vote" or votes[g])
        }
        self.liked = [n for n, group in self._groups.items() if votes.get(group) != "no"]
        self.refused = [n for n, group in self._groups.items() if votes.get(group) == "no"]
        self.is_refused = listing.groups.is_in(g for g, vote in votes.items() if vote == "no")

    def left(self, indices: Indices, exclude: Collection[str] = ()) -> Indices:
        """Those that are open and undecided, and no copy of a job whose id is in `exclude`."""
        excluded = jobs_by_id(self._connection, exclude).values() if exclude else ()
        groups = [*self._groups.values(), *(job["group_key"] for job in excluded)]
        done = self._listing.groups.is_in(groups) | self._listing.closed()
        return np.compress(~done[indices], indices)
