"""A visitor's own jobs, from a posting's text or a saved page. No address is ever fetched."""

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from fewer.asgi import Refusal
from shortlist.contract.jobs import JobSummary
from shortlist.contract.pasted import PastedJobs, PastedText
from shortlist.server.api import cards
from shortlist.server.api.profile import FILE_BODY
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit, Visit
from shortlist.server.catalogue import pasted
from shortlist.server.postings.links import web_address
from shortlist.server.postings.pasted import read_pasted
from shortlist.server.postings.posting import UnreadableFile
from shortlist.server.visitors import profiles

router = json_router("pasted", prefix="/pasted")


@router.get("")
def pasted_jobs(visit: CurrentVisit) -> PastedJobs:
    with visit.site.database.read() as connection:
        return {"jobs": [cards.summary(job) for job in pasted.of(connection, visit.visitor.id)]}


@router.post("")
def paste(visit: CurrentVisit, body: PastedText) -> JobSummary:
    """Add a job that only this visitor can see. Pasting it again gives the same job."""
    return _add(visit, body["text"], *(str(body.get(k, "")) for k in ("title", "employer", "url")))


@router.post("/file", openapi_extra={"requestBody": FILE_BODY})
async def upload_page(
    request: Request, visit: CurrentVisit, title: str = "", employer: str = "", url: str = ""
) -> JobSummary:
    """The same for a saved web page or a text file, which is the body."""
    return await run_in_threadpool(_add, visit, await request.body(), title, employer, url)


@router.delete("/{job_id}")
def delete_pasted(visit: CurrentVisit, job_id: str) -> PastedJobs:
    """Delete the job and all that is kept about it. The reply has those that are left."""
    with visit.site.database.write() as connection:
        profiles.lock(connection, visit.visitor.id)
        if not pasted.delete(connection, visit.visitor.id, job_id):
            raise Refusal(404, "There is no job with that id.")
    visit.site.database.erase_deleted()
    return pasted_jobs(visit)


def _add(visit: Visit, content: str | bytes, title: str, employer: str, url: str) -> JobSummary:
    if url.strip() and not web_address(url):
        raise Refusal(422, "The link is not a web address. Copy it from the browser's address bar.")
    try:
        posting = read_pasted(content, title=title, employer=employer, url=url)
        with visit.site.database.write() as connection:
            if profiles.lock(connection, visit.visitor.id) is None:
                raise Refusal(410, "This visitor's data has just been deleted. Reload the page.")
            id = pasted.add(connection, visit.visitor.id, posting)
            return cards.summary(visit.job(connection, id))
    except UnreadableFile as error:
        raise Refusal(422, str(error)) from error
    except pasted.TooMany:
        limit = pasted.MAX_PER_VISITOR
        raise Refusal(409, f"You have {limit} pasted jobs. Delete one to add another.") from None
