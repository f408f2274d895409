"""Storing applications. `rules/history.py` says how a stage and dates follow from their entries.

What follows is also written to `choices`, so that a query can select by stage or date.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, delete, insert, select

from shortlist.contract.jobs import JobChoices
from shortlist.contract.reports import Entry, Report
from shortlist.rules.applications import Application
from shortlist.rules.history import DATES, History, entry_in
from shortlist.server.catalogue.jobs import in_chunks, jobs_by_id
from shortlist.server.storage.tables import application_entries, choices
from shortlist.server.visitors.choices import keep_terms
from shortlist.server.visitors.copies import Copies
from shortlist.server.visitors.notes import notes_on

_ENTRIES = (
    select(application_entries)
    .where(application_entries.c.visitor == bindparam("visitor"))
    .where(application_entries.c.job.in_(bindparam("ids", expanding=True)))
    .order_by(application_entries.c.at, application_entries.c.id)
)
_JOB_OF_ENTRY = select(application_entries.c.id, application_entries.c.job).where(
    application_entries.c.visitor == bindparam("visitor"),
    application_entries.c.id.in_(bindparam("ids", expanding=True)),
)
_DERIVED = delete(choices).where(
    choices.c.visitor == bindparam("owner"),
    choices.c.job.in_(bindparam("ids", expanding=True)),
    choices.c.kind.in_(["stage", *DATES]),
)


def chosen(
    connection: Connection, visitor: str, jobs: Collection[RowMapping]
) -> dict[str, JobChoices]:
    """By each job's id, its choices, and its application's entries with the oldest first."""
    copies = Copies(connection, visitor, jobs)
    applied_for = {job["id"]: copies.application_of(job["id"]) for job in jobs}
    entries = _stored(connection, visitor, set(applied_for.values()))
    return {
        id: {"choices": copies.choices_on(id), "history": entries[posting]}
        for id, posting in applied_for.items()
    }


def recorded(
    connection: Connection, visitor: str, jobs: Sequence[RowMapping]
) -> dict[str, Application]:
    """All that the visitor has recorded about each job."""
    found = {}
    for some in in_chunks(jobs):
        replies = chosen(connection, visitor, some)
        noted = notes_on(connection, visitor, replies)
        for id, reply in replies.items():
            found[id] = Application({**reply, "note": noted[id].versions()})
    return found


def _stored(connection: Connection, visitor: str, ids: Collection[str]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = defaultdict(list)
    for row in connection.execute(_ENTRIES, {"visitor": visitor, "ids": list(ids)}):
        found[row.job].append({"id": row.id, "at": row.at, "kind": row.kind, "data": row.data})
    return found


def store(connection: Connection, visitor: str, reports: Sequence[Report]) -> None:
    added: list[dict[str, Any]] = [
        {"visitor": visitor, "job": report["data"].get("job"), **entry_in(report)}
        for report in reports
    ]
    postings = jobs_by_id(connection, {str(row["job"]) for row in added}, visitor)
    copies = Copies(connection, visitor, postings.values())
    undone = [row["data"]["entry"] for row in added if row["kind"] == "undo"]
    job_of_entry = dict(
        connection.execute(_JOB_OF_ENTRY, {"visitor": visitor, "ids": undone}).all()
    )
    for row in added:  # An undo goes where its entry went, even if that emptied the application.
        row["job"] = job_of_entry.get(row["data"].get("entry")) or copies.application_of(row["job"])
    connection.execute(insert(application_entries), added)
    ids = list({str(row["job"]) for row in added})
    histories = {job: History(all) for job, all in _stored(connection, visitor, ids).items()}
    derived = [
        {"visitor": visitor, "job": job, "kind": name, "value": history.values[name]}
        | {"at": entry["at"], "report": entry["id"]}
        for job, history in histories.items()
        for name, entry in history.set_by.items()
    ]
    connection.execute(_DERIVED, {"owner": visitor, "ids": ids})
    if derived:
        connection.execute(insert(choices), derived)
    keep_terms(connection, visitor, [job for job in ids if histories[job].values.get("stage")])
