"""A choice on one posting of a job shows on all of them.

Of the votes on a job's postings, the latest counts. A job has one application, which stays with
the posting that it began on. A pasted job lends its choices to the others, but borrows none.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, RowMapping, bindparam, select

from shortlist.contract.reports import Choices
from shortlist.server.storage.tables import choices, jobs

_CHOSEN = (
    select(choices.c.job, choices.c.kind, choices.c.value, choices.c.at, jobs.c.group_key)
    .join_from(choices, jobs, jobs.c.id == choices.c.job)
    .where(choices.c.visitor == bindparam("visitor"))
    .where(jobs.c.group_key.in_(bindparam("groups", expanding=True)))
    .order_by(choices.c.at, choices.c.report)
)


class Copies:
    """For some postings, which posting holds the vote and the application that each shows."""

    def __init__(self, connection: Connection, visitor: str, shown: Collection[RowMapping]) -> None:
        self._groups = {job["id"]: job["group_key"] for job in shown if not job["owner"]}
        self._voted: dict[str, str] = {}
        self._applied: dict[str, str] = {}
        self._own: set[str] = set()
        """The postings that hold an application with a stage or a date."""
        self._votes: dict[str, Choices] = defaultdict(dict)
        self._others: dict[str, Choices] = defaultdict(dict)
        values = {"visitor": visitor, "groups": list({job["group_key"] for job in shown})}
        for job, kind, value, at, group in connection.execute(_CHOSEN, values):
            found = self._votes if kind == "vote" else self._others
            found[job][kind] = {"value": value, "at": at}
            if kind == "vote":
                self._voted[group] = job
            elif value:
                self._applied[group] = job
                self._own.add(job)

    def vote_of(self, id: str) -> str:
        return self._voted.get(self._groups[id], id) if id in self._groups else id

    def application_of(self, id: str) -> str:
        borrows = id in self._groups and id not in self._own
        return self._applied.get(self._groups[id], id) if borrows else id

    def choices_on(self, id: str) -> Choices:
        """Each has its time, by which a page can tell which of two is later."""
        return self._votes[self.vote_of(id)] | self._others[self.application_of(id)]

    def stands_for_its_job(self, id: str) -> bool:
        return id in self._own or self.application_of(id) == self.vote_of(id) == id
