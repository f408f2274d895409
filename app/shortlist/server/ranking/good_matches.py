"""The open jobs that are a person's kind of work."""

from sqlalchemy import Connection, RowMapping

from shortlist.server.catalogue import jobs
from shortlist.server.catalogue.search import Query, Search
from shortlist.server.ranking import scores
from shortlist.server.ranking.decisions import Decisions
from shortlist.server.scoring import people
from shortlist.server.visitors.profiles import Visitor


def undecided(connection: Connection, visitor: Visitor, limit: int) -> list[RowMapping]:
    """The best first. Blocked jobs count, since a licence may be the very thing to get."""
    person = people.look_up(connection, visitor) if visitor.has_profile else "pending"
    if isinstance(person, str):
        return []
    search = Search(connection, Query(sort="newest", fold=True))
    found = scores.of_listing(person, search.listing)
    indices = Decisions(connection, visitor.id, search.listing).left(search.ordered())
    indices = indices[found.same_work[indices]]
    best = indices[(-found.score[indices]).argsort(kind="stable")[:limit]]
    return jobs.jobs_by_number(connection, search.listing.numbers[best])
