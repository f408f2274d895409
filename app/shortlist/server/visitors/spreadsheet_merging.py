"""Adding a spreadsheet's applications to a visitor's shortlist.

Each row finds its job, or becomes a private one, and then becomes ordinary reports. A report is
made only for what the job has never had. So a second upload adds nothing, and an old file does not
bring back what the person has changed since.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from uuid import UUID, uuid5

from sqlalchemy import Connection, RowMapping, select

from shortlist.rules.applications import Application
from shortlist.rules.history import progress
from shortlist.server.catalogue import pasted
from shortlist.server.catalogue.jobs import in_chunks
from shortlist.server.postings.posting import Posting
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import jobs
from shortlist.server.storage.tables import reports as logged
from shortlist.server.visitors import applications, history, profiles, reports
from shortlist.server.visitors.spreadsheet_reading import ListedApplication

SAME_APPLICATION_DAYS = 31
"""Applications for one title at one employer that are further apart are for different jobs."""
MAX_NAMESAKES = 25
"""How many jobs of the same title and employer a row is compared with."""


@dataclass
class Merge:
    """What one row does. Each of `reports` has an `id`, a `kind` and `data`."""

    listed: ListedApplication
    job: str
    needs_job: bool
    on_shortlist: bool
    reports: list[dict[str, Any]] = field(default_factory=list)


def plan(connection: Connection, visitor: str, rows: Sequence[ListedApplication]) -> list[Merge]:
    kept = history.shortlist(connection, visitor)
    theirs = {job["id"]: job for job in (*kept, *pasted.of(connection, visitor))}
    named = _named_in(connection, visitor, rows)
    known = applications.recorded(connection, visitor, [*theirs.values(), *named.values()])
    matches = {index: job["id"] for index, job in named.items()}
    own_ids = ["own-" + _id(visitor, _identity(row)).replace("-", "")[:24] for row in rows]
    matches = {index: id for index, id in enumerate(own_ids) if id in theirs} | matches
    _match_by_name(rows, matches, theirs, known)
    sent = set(connection.scalars(select(logged.c.id).filter_by(owner=visitor)))
    merges: list[Merge] = []
    on_shortlist, existing = {job["id"] for job in kept}, set(known)
    for index, row in enumerate(rows):
        job = matches.get(index) or own_ids[index]
        merge = Merge(row, job, job not in existing, job in on_shortlist)
        existing.add(job)
        on_shortlist.add(job)
        for kind, data in _news(row, known.get(job) or Application()):
            id = _id(visitor, (job, kind, data))
            if id not in sent:
                sent.add(id)
                data |= {"job": job} | ({"writer": id} if kind == "note" else {})
                merge.reports.append({"id": id, "kind": kind, "data": data})
        merges.append(merge)
    pasted.check_room(connection, visitor, sum(merge.needs_job for merge in merges))
    return merges


def carry_out(database: Database, visitor: str, rows: Sequence[ListedApplication]) -> list[Merge]:
    """Returns nothing if the visitor has just been deleted."""
    with database.write() as connection:
        if profiles.lock(connection, visitor) is None:
            return []
        merges = plan(connection, visitor, rows)
        new = {merge.job: _private(merge.listed.posting) for merge in merges if merge.needs_job}
        pasted.put(connection, visitor, new)
        made = [report for merge in merges for report in merge.reports]
        first = max(round(time.time() * 1000) - len(made), history.latest(connection, visitor) + 1)
        timed = [report | {"owner": visitor, "at": at} for at, report in enumerate(made, first)]
        if timed:
            reports.store_own(connection, visitor, timed)
    return merges


def _news(row: ListedApplication, known: Application) -> Iterator[tuple[str, dict[str, Any]]]:
    entries = [(entry["kind"], entry["data"]) for entry in known.history.entries.values()]
    stages = {data["stage"] for _, data in entries if "stage" in data}
    days = {
        (data.get("name") or f"{data.get('stage')}_on", data.get("on") or data.get("default"))
        for _, data in entries
    }
    if row.vote and not known.value("vote") and not known.value("stage"):
        yield "vote", {"choice": row.vote}
    if row.stage not in stages and progress(row.stage) > progress(known.value("stage")):
        yield "move", {"stage": row.stage, "was": None, "on": None}
    for name, day in row.dates.items():
        if (name, day) not in days:
            yield "date", {"name": name, "on": day}
    if row.note not in known.note.text().replace("\r\n", "\n"):
        yield "note", {"text": row.note}


def _named_in(
    connection: Connection, visitor: str, rows: Sequence[ListedApplication]
) -> dict[int, RowMapping]:
    """By row, the job that its id or link names. Ids repeat, so the title must agree too."""
    wanted = [
        [("id", _page_in(p)), ("id", p.reference), ("url", p.url), ("reference", p.reference)]
        for p in (row.posting for row in rows)
    ]
    found: dict[tuple[str, str, tuple[str, ...]], RowMapping | None] = {}
    visible = select(jobs).where(jobs.c.owner.is_(None) | (jobs.c.owner == visitor))
    for column in ("id", "url", "reference"):
        values = {value for keys in wanted for name, value in keys if name == column and value}
        for some in in_chunks(sorted(values)):
            for job in connection.execute(visible.where(jobs.c[column].in_(some))).mappings():
                # An employer's careers page may be the link of many jobs, and so names none.
                key = column, job[column], _name(job["title"], job["employer"])
                found[key] = job if key not in found else None
    matches = {}
    for index, (row, keys) in enumerate(zip(rows, wanted, strict=True)):
        name = _name(row.posting.title, row.posting.employer)
        if named := next(filter(None, (found.get((*key, name)) for key in keys)), None):
            matches[index] = named
    return matches


def _match_by_name(
    rows: Sequence[ListedApplication],
    matches: dict[int, str],
    theirs: dict[str, RowMapping],
    known: dict[str, Application],
) -> None:
    """Give the other rows the visitor's own jobs of the same name, the surest matches first."""
    free: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for id in sorted(theirs.keys() - set(matches.values())):
        free[_name(theirs[id]["title"], theirs[id]["employer"])].append(id)
    taken: dict[tuple[str | None, ...], str] = {}
    for most_days, same_place in ((0, True), (0, False), (SAME_APPLICATION_DAYS, False)):
        for index, row in enumerate(rows):
            if index in matches:
                continue
            posting, identity = row.posting, _identity(row)
            ids = free[_name(posting.title, posting.employer)]
            for id in ids[:MAX_NAMESAKES] if identity not in taken else []:
                apart = _days_apart(row.dates.get("applied_on"), known[id].value("applied_on"))
                places = _name(posting.location, theirs[id]["location"])
                near = places[0] in places[1] or places[1] in places[0]
                if apart <= most_days and (len(set(places)) == 1 if same_place else near):
                    taken[identity] = id
                    ids.remove(id)
                    break
            if identity in taken:
                matches[index] = taken[identity]


def _days_apart(one: str | None, other: str | None) -> int:
    """A missing day is close to any other, but not the same."""
    if one and other:
        return abs((date.fromisoformat(one) - date.fromisoformat(other)).days)
    return int(one != other)


def _identity(row: ListedApplication) -> tuple[str | None, ...]:
    posting = row.posting
    name = _name(posting.title, posting.employer, posting.location)
    return (*name, posting.url, posting.reference, row.dates.get("applied_on"))


def _name(*texts: str) -> tuple[str, ...]:
    return tuple(" ".join(text.casefold().split()) for text in texts)


def _page_in(posting: Posting) -> str:
    """Our export links a job that has no address of its own to its page, which has its id."""
    page = re.fullmatch(r"https?://[^/]+/jobs/([\w-]+)", posting.url)
    return page[1] if page else ""


def _private(posting: Posting) -> Posting:
    """Another site's private page is no place to apply."""
    return replace(posting, url="") if _page_in(posting).startswith("own-") else posting


def _id(visitor: str, facts: object) -> str:
    return str(uuid5(UUID(visitor), repr(facts)))
