"""The nine reads of a job's page."""

from datetime import date
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from shortlist.server import presence
from shortlist.server.api import cards
from shortlist.server.api.visit import Visiting
from shortlist.server.catalogue import jobs, related
from shortlist.server.scoring import ledger
from shortlist.server.visitors import history

router = APIRouter(prefix="/jobs/{job_id}", tags=["job"])


@router.get("")
def posting(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        job = visit.job(connection, job_id)
        texts = jobs.texts(connection, job["number"])
        online = job["employer_key"] in presence.online(connection)
    details: dict[str, Any] = {
        **{name: job[name] for name in ("reference", "category", "employment_type")},
        **{name: texts[name] for name in ("description", "instructions")},
    }
    return JSONResponse(cards.brief(job) | details | {"online": online})


@router.get("/qualifications")
def qualifications(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        texts = jobs.texts(connection, visit.job(connection, job_id)["number"])
    return JSONResponse({"required": texts["qualifications"], "preferred": texts["preferred"]})


@router.get("/pay")
def pay_against_similar_jobs(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        job = visit.job(connection, job_id)
        return JSONResponse(
            {**related.pay_comparison(connection, job), "currency": job["currency"]}
        )


@router.get("/employer")
def employer(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        return JSONResponse(related.employer_summary(connection, visit.job(connection, job_id)))


@router.get("/employer-jobs")
def employers_other_jobs(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        others = related.same_employer(connection, visit.job(connection, job_id))
    return JSONResponse({"jobs": [cards.brief(job) for job in others]})


@router.get("/similar")
def similar_jobs(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        others = related.similar(connection, visit.job(connection, job_id))
    return JSONResponse({"jobs": [cards.brief(job) for job in others]})


@router.get("/score")
def score_breakdown(job_id: str, visit: Visiting) -> JSONResponse:
    """The score as it stands. Only a poll starts one."""
    with visit.site.database.read() as connection:
        visit.job(connection, job_id)
        found = ledger.look_up(connection, visit.visitor.resume_key, [job_id], detail=True)
    return JSONResponse(found.get(job_id, {"state": "pending"}))


@router.get("/vote")
def your_vote(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        visit.job(connection, job_id)
        choices = history.choices_on(connection, visit.visitor.id, [job_id])
    return JSONResponse({"choices": choices[job_id]})


@router.get("/activity")
def your_activity(job_id: str, visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        visit.job(connection, job_id)
        views, last = history.views_of(connection, visit.visitor.id, job_id)
    return JSONResponse({"views": views, "last_viewed": last and str(date.fromtimestamp(last))})
