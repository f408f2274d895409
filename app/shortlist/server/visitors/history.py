"""What a visitor's reports add up to."""

from typing import cast

from sqlalchemy import Connection, RowMapping, bindparam, func, select, union

from shortlist.contract.reports import Vote
from shortlist.contract.visitors import ExportedReport
from shortlist.rules.choices import KEEPING_VOTES
from shortlist.server.storage.tables import choices, jobs, notes, reports
from shortlist.server.visitors.copies import Copies

_THEIR_CHOICES = choices.c.visitor == bindparam("visitor")
_THEIR_VOTES = _THEIR_CHOICES & (choices.c.kind == "vote")
_THEIR_REPORTS = reports.c.owner == bindparam("visitor")

_VOTES = select(choices.c.job, choices.c.value).where(_THEIR_VOTES, choices.c.value.is_not(None))
_KEEPS = ((choices.c.kind == "vote") & choices.c.value.in_(KEEPING_VOTES)) | (
    choices.c.kind.in_(["stage", "follow_up"]) & choices.c.value.is_not(None)
)
_NOTED = select(notes.c.job).where(notes.c.visitor == bindparam("visitor"), notes.c.text != "")
_SHORTLIST = select(jobs).where(
    jobs.c.id.in_(union(select(choices.c.job).where(_THEIR_CHOICES, _KEEPS), _NOTED))
)
_VIEWS = select(func.count()).where(_THEIR_REPORTS, reports.c.kind == "view")
_VIEWS_OF_JOB = _VIEWS.add_columns(func.max(reports.c.received)).where(
    reports.c.job == bindparam("job")
)
_LATEST = select(func.max(reports.c.at)).where(_THEIR_REPORTS)
_EVERYTHING = (
    select(*reports.c["id", "kind", "job", "value", "at"], *jobs.c["title", "employer"])
    .outerjoin_from(reports, jobs, jobs.c.id == reports.c.job)
    .where(_THEIR_REPORTS)
    .order_by(reports.c.at)
)


def votes(connection: Connection, visitor: str) -> dict[str, Vote]:
    return {row.job: row.value for row in connection.execute(_VOTES, {"visitor": visitor})}


def shortlist(connection: Connection, visitor: str) -> list[RowMapping]:
    """The jobs with a Yes or Maybe, a stage, a day to follow up or a note.

    Of a job's postings, those with a note stand for it, and the one with its application or vote.
    """
    kept = connection.execute(_SHORTLIST, {"visitor": visitor}).mappings().all()
    copies = Copies(connection, visitor, kept)
    noted = set(connection.scalars(_NOTED, {"visitor": visitor}))
    return [job for job in kept if job["id"] in noted or copies.stands_for_its_job(job["id"])]


def latest_kept(connection: Connection, visitor: str, limit: int) -> list[str]:
    kept = select(choices.c.job).where(_THEIR_CHOICES, _KEEPS).group_by(choices.c.job)
    latest = kept.order_by(func.max(choices.c.at).desc(), choices.c.job).limit(limit)
    return list(connection.scalars(latest, {"visitor": visitor}))


def links_followed(connection: Connection, visitor: str) -> list[str]:
    """The jobs whose Apply link they have followed, without saying whether they applied."""
    followed = select(choices.c.job).filter_by(visitor=visitor, kind="link_followed_on")
    return list(connection.scalars(followed.where(choices.c.value.is_not(None))))


def views(connection: Connection, visitor: str) -> int:
    return connection.execute(_VIEWS, {"visitor": visitor}).scalar_one()


def views_of(connection: Connection, visitor: str, job: str) -> tuple[int, float | None]:
    """How often they have opened the job, and when the server last heard of it."""
    count, last = connection.execute(_VIEWS_OF_JOB, {"visitor": visitor, "job": job}).one()
    return count, last


def latest(connection: Connection, visitor: str) -> int:
    """The `at` of their newest report, or 0."""
    return connection.scalar(_LATEST, {"visitor": visitor}) or 0


def export(connection: Connection, visitor: str) -> list[ExportedReport]:
    rows = connection.execute(_EVERYTHING, {"visitor": visitor}).mappings()
    return [cast(ExportedReport, dict(row)) for row in rows]
