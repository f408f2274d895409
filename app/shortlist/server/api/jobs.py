"""The nine reads of a job's page."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any, TypeVar, get_type_hints

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from sqlalchemy import Connection, RowMapping

from shortlist.contract.applications import TrackedJob
from shortlist.contract.jobs import (
    EmployerSummary,
    Job,
    JobActivity,
    NamedSkill,
    PayComparison,
    Qualifications,
    RelatedJobs,
)
from shortlist.contract.scores import Score
from shortlist.server import presence
from shortlist.server.api import cards, kept
from shortlist.server.api.visit import Visit
from shortlist.server.catalogue import jobs, prepared, related
from shortlist.server.catalogue.listing import current_listing
from shortlist.server.matching.job import read_job, spellings
from shortlist.server.matching.job_sentences import PARTS
from shortlist.server.postings.posting import Posting
from shortlist.server.scoring.source import PENDING
from shortlist.server.visitors import history

Body = TypeVar("Body")
Read = Callable[[Connection, RowMapping, Visit], Body]

# Most of these reads are made ahead of need. With more threads, a burst would slow every search.
_THREADS = ThreadPoolExecutor(2, "job-reads")

router = APIRouter(prefix="/jobs/{job_id}", tags=["job"])


def served_at(path: str, *, shared: bool = False) -> Callable[[Read[Body]], Read[Body]]:
    """A batch pays for each read's route in full, so these take the shortest way to a thread.

    A `shared` read is the same for everyone, so its reply is kept, unless the job was pasted.
    """

    def add_route(read: Read[Body]) -> Read[Body]:
        def answer(visit: Visit, job_id: str) -> tuple[JSONResponse, bool]:
            with visit.site.database.read() as connection:
                if shared and not visit.catalogue_state:
                    visit.note_catalogue(_state(connection))
                job = visit.job(connection, job_id)
                return JSONResponse(read(connection, job, visit)), shared and not job["owner"]

        shape = get_type_hints(read)["return"]

        @router.get(path, name=read.__name__, description=read.__doc__, response_model=shape)
        async def route(request: Request, job_id: str) -> Response:
            visit: Visit = request.scope["visit"]
            replies = visit.site.shared_replies
            if body := replies.get((path, job_id, visit.catalogue_state)):
                return Response(body, media_type="application/json")
            loop = asyncio.get_running_loop()
            reply, may_keep = await loop.run_in_executor(_THREADS, answer, visit, job_id)
            if may_keep:
                replies[path, job_id, visit.catalogue_state] = bytes(reply.body)
            return reply

        return read

    return add_route


def _state(connection: Connection) -> Hashable:
    """All that a shared reply depends on, besides its path."""
    online = frozenset(presence.online(connection))
    return current_listing(connection).change_number, date.today(), online


@served_at("", shared=True)
def posting(connection: Connection, job: RowMapping, visit: Visit) -> Job:
    texts = jobs.texts(connection, job["number"])
    return {
        **cards.summary(job),
        "reference": job["reference"],
        "category": job["category"],
        "description": texts["description"],
        "instructions": texts["instructions"],
        "online": job["employer_key"] in presence.online(connection),
        "skills": _named_skills(connection, job, {part: texts[part] for part in PARTS}),
    }


def _named_skills(
    connection: Connection, job: RowMapping, texts: dict[str, Any]
) -> list[NamedSkill]:
    ready = prepared.look_up(connection, [job["id"]]).get(job["id"])
    facts = ready.facts if ready else read_job(Posting(title=job["title"], **texts))
    found = spellings(facts.skills, texts.values())
    return [{"name": name, "words": words} for name, words in found.items()]


@served_at("/qualifications", shared=True)
def qualifications(connection: Connection, job: RowMapping, visit: Visit) -> Qualifications:
    texts = jobs.texts(connection, job["number"])
    return {"required": texts["qualifications"], "preferred": texts["preferred"]}


@served_at("/pay", shared=True)
def pay_against_similar_jobs(
    connection: Connection, job: RowMapping, visit: Visit
) -> PayComparison:
    return related.pay_comparison(connection, job)


@served_at("/employer", shared=True)
def employer(connection: Connection, job: RowMapping, visit: Visit) -> EmployerSummary:
    return related.employer_summary(connection, job)


@served_at("/employer-jobs", shared=True)
def employers_other_jobs(connection: Connection, job: RowMapping, visit: Visit) -> RelatedJobs:
    return {"jobs": [cards.summary(other) for other in related.same_employer(connection, job)]}


@served_at("/similar", shared=True)
def similar_jobs(connection: Connection, job: RowMapping, visit: Visit) -> RelatedJobs:
    return {"jobs": [cards.summary(other) for other in related.similar(connection, job)]}


@served_at("/score")
def score_breakdown(connection: Connection, job: RowMapping, visit: Visit) -> Score:
    """The score as it stands. Only a poll starts one."""
    found = visit.site.scores.look_up(connection, visit.visitor, [job["id"]], detail=True)
    return found.get(job["id"], PENDING)


@served_at("/vote")
def your_vote(connection: Connection, job: RowMapping, visit: Visit) -> TrackedJob:
    return kept.one_job(connection, visit.visitor.id, job)


@served_at("/activity")
def your_activity(connection: Connection, job: RowMapping, visit: Visit) -> JobActivity:
    views, last = history.views_of(connection, visit.visitor.id, job["id"])
    return {"views": views, "last_viewed": str(date.fromtimestamp(last)) if last else None}
