"""The nine reads of a job's page."""

import asyncio
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from sqlalchemy import Connection, RowMapping

from shortlist.server import presence
from shortlist.server.api import cards
from shortlist.server.api.visit import Visit
from shortlist.server.catalogue import jobs, related
from shortlist.server.scoring import ledger
from shortlist.server.visitors import history
from shortlist.server.visitors.profiles import Visitor

Body = Mapping[str, Any]
Read = Callable[[Connection, RowMapping, Visitor], Body]

router = APIRouter(prefix="/jobs/{job_id}", tags=["job"])


def served_at(path: str) -> Callable[[Read], Read]:
    """A batch pays for each read's route in full, so these take the shortest way to a thread."""

    def add_route(read: Read) -> Read:
        def answer(visit: Visit, job_id: str) -> Body:
            with visit.site.database.read() as connection:
                return read(connection, visit.job(connection, job_id), visit.visitor)

        @router.get(path, name=read.__name__, description=read.__doc__)
        async def route(request: Request, job_id: str) -> JSONResponse:
            return JSONResponse(await asyncio.to_thread(answer, request.scope["visit"], job_id))

        return read

    return add_route


@served_at("")
def posting(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    texts = jobs.texts(connection, job["number"])
    return {
        **cards.brief(job),
        **{name: job[name] for name in ("reference", "category", "employment_type")},
        **{name: texts[name] for name in ("description", "instructions")},
        "online": job["employer_key"] in presence.online(connection),
    }


@served_at("/qualifications")
def qualifications(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    texts = jobs.texts(connection, job["number"])
    return {"required": texts["qualifications"], "preferred": texts["preferred"]}


@served_at("/pay")
def pay_against_similar_jobs(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    return {**related.pay_comparison(connection, job), "currency": job["currency"]}


@served_at("/employer")
def employer(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    return related.employer_summary(connection, job)


@served_at("/employer-jobs")
def employers_other_jobs(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    return {"jobs": [cards.brief(other) for other in related.same_employer(connection, job)]}


@served_at("/similar")
def similar_jobs(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    return {"jobs": [cards.brief(other) for other in related.similar(connection, job)]}


@served_at("/score")
def score_breakdown(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    """The score as it stands. Only a poll starts one."""
    found = ledger.look_up(connection, visitor.resume_key, [job["id"]], detail=True)
    return found.get(job["id"], {"state": "pending"})


@served_at("/vote")
def your_vote(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    return {"choices": history.choices_on(connection, visitor.id, [job["id"]])[job["id"]]}


@served_at("/activity")
def your_activity(connection: Connection, job: RowMapping, visitor: Visitor) -> Body:
    views, last = history.views_of(connection, visitor.id, job["id"])
    return {"views": views, "last_viewed": last and str(date.fromtimestamp(last))}
