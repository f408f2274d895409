"""Kept jobs as the API shows them: with their notes, and what has changed since they were kept."""

from collections.abc import Sequence
from typing import cast

from sqlalchemy import Connection, RowMapping

from shortlist.contract.applications import (
    Changes,
    ExportedApplication,
    KeptCard,
    TrackedJob,
    Tracking,
)
from shortlist.contract.reports import Stage
from shortlist.rules.history import DATES
from shortlist.rules.notes import Note
from shortlist.server.api import cards
from shortlist.server.api.visit import Visit
from shortlist.server.visitors import applications, choices, history, notes


def for_visitor(connection: Connection, visit: Visit, jobs: Sequence[RowMapping]) -> list[KeptCard]:
    tracked = _tracking(connection, visit.visitor.id, jobs)
    return [{**card, **tracked[card["id"]]} for card in cards.for_visitor(connection, visit, jobs)]


def one_job(connection: Connection, visitor: str, job: RowMapping) -> TrackedJob:
    id = job["id"]
    return {
        **applications.chosen(connection, visitor, [job])[id],
        **_tracking(connection, visitor, [job])[id],
    }


def export(connection: Connection, visitor: str) -> dict[str, ExportedApplication]:
    jobs = history.shortlist(connection, visitor)
    tracked = _tracking(connection, visitor, jobs)
    chosen = applications.chosen(connection, visitor, jobs)

    def application(job: RowMapping) -> ExportedApplication:
        made = chosen[job["id"]]["choices"]
        values = {name: choice["value"] for name, choice in made.items() if choice["value"]}
        return {
            "title": job["title"],
            "employer": job["employer"],
            "stage": cast(Stage | None, values.get("stage")),
            "dates": {name: day for name, day in values.items() if name in DATES},
            "note": Note(tracked[job["id"]]["note"]).text(),
            "was": tracked[job["id"]]["was"],
        }

    return {job["id"]: application(job) for job in jobs}


def _tracking(
    connection: Connection, visitor: str, jobs: Sequence[RowMapping]
) -> dict[str, Tracking]:
    by_id = {job["id"]: job for job in jobs}
    noted = notes.notes_on(connection, visitor, by_id)
    terms = choices.terms_when_kept(connection, visitor, by_id)
    return {
        id: {"note": noted[id].versions(), "was": _changes(job, terms.get(id))}
        for id, job in by_id.items()
    }


def _changes(job: RowMapping, terms: RowMapping | None) -> Changes:
    was: Changes = {}
    if terms and any(terms[name] != job[name] for name in choices.TERMS):
        then, now = cards.summary(cast(RowMapping, {**job, **terms})), cards.summary(job)
        if then["pay"] != now["pay"]:
            was["pay"] = then["pay"]
        if then["closes"] != now["closes"]:
            was["closes"] = then["closes"]
    return was
