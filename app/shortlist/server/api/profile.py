"""A visitor's own data: who they are, their résumé, and taking or deleting it all."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool

from fewer.asgi import Refusal
from shortlist.server.api.visit import Visit, Visiting
from shortlist.server.matching.sample import SAMPLE_RESUME
from shortlist.server.resumes import MAX_CHARACTERS, UnreadableResume, read_resume, tidy_resume
from shortlist.server.scoring import ledger
from shortlist.server.telemetry import experiments
from shortlist.server.visitors import history, profiles
from shortlist.server.visitors.profiles import Visitor
from shortlist.server.visitors.tokens import new_visitor_id, next_version

router = APIRouter(tags=["profile"])

FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}

Replaces = Annotated[
    str, Query(description="A `resume_key`. If another résumé has been saved since, this gets 412.")
]


class Profile(BaseModel):
    resume: Annotated[str, Field(max_length=MAX_CHARACTERS)]


class Recovery(BaseModel):
    key: str


@router.get("/session")
def session(visit: Visiting) -> JSONResponse:
    """What a page needs to start."""
    with visit.site.database.read() as connection:
        return JSONResponse(_session(connection, visit))


@router.get("/me")
def me(visit: Visiting) -> JSONResponse:
    visitor = visit.visitor.id
    with visit.site.database.read() as connection:
        votes, views = history.votes(connection, visitor), history.views(connection, visitor)
    return JSONResponse({"id": visitor, "votes": votes, "views": views})


@router.post("/recover")
def recover(visit: Visiting, body: Recovery) -> JSONResponse:
    """Become the visitor whose recovery key this is."""
    key = visit.site.tokens.holder("recovery", body.key)
    if key is None:
        raise Refusal(404, "That private link is incomplete, or belongs to another site.")
    try:
        visit.become(profiles.recover(visit.site.database, key))
    except profiles.Retired:
        raise Refusal(410, "The data behind that private link has been deleted.") from None
    except profiles.KeyReplaced:
        raise Refusal(409, "That private link has been replaced by a new one.") from None
    return session(visit)


@router.post("/me/key")
def new_key(visit: Visiting) -> JSONResponse:
    """A new recovery key. Using it at `/api/recover` ends every earlier key and cookie."""
    visitor = _known_visitor(visit)
    key = visit.site.tokens.issue("recovery", visitor.id, next_version(visitor.key_version))
    return JSONResponse({"key": key})


@router.get("/profile")
def profile(visit: Visiting) -> JSONResponse:
    with visit.site.database.read() as connection:
        resume = _own_resume(connection, visit)
    key = visit.visitor.resume_key
    return JSONResponse({"resume": resume, "resume_key": key, "sample": SAMPLE_RESUME})


@router.put("/profile")
def save_profile(visit: Visiting, body: Profile, replaces: Replaces = "") -> JSONResponse:
    """An empty résumé goes back to the sample."""
    try:
        text = tidy_resume(body.resume)
    except UnreadableResume as error:
        raise Refusal(422, str(error)) from error
    return _save(visit, text, replaces)


@router.put("/profile/file", openapi_extra={"requestBody": FILE_BODY})
async def upload_resume(
    request: Request, visit: Visiting, name: str = "", replaces: Replaces = ""
) -> JSONResponse:
    """The body is the file itself: PDF, DOCX, text or JSON Resume."""
    try:
        text = await run_in_threadpool(read_resume, await request.body(), name)
    except UnreadableResume as error:
        raise Refusal(422, str(error)) from error
    return await run_in_threadpool(_save, visit, text, replaces)


@router.get("/me/export")
def export_everything(visit: Visiting) -> Response:
    visitor = visit.visitor
    with visit.site.database.read() as connection:
        data = {
            "id": visitor.id,
            "resume": _own_resume(connection, visit),
            "votes": history.votes(connection, visitor.id),
            "reports": history.everything(connection, visitor.id),
            "experiments": experiments.kept_of(connection, visitor.id),
            "scores": ledger.all_for(connection, visitor.resume_key) if visitor.has_resume else {},
        }
    return Response(
        json.dumps(data, indent=2, ensure_ascii=False),
        media_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@router.delete("/me")
def delete_everything(visit: Visiting) -> JSONResponse:
    """Retire this visitor for good. The reply is the session of a new one."""
    profiles.retire(visit.site.database, _known_visitor(visit).id)
    visit.become(Visitor(new_visitor_id()))
    return session(visit)


def _known_visitor(visit: Visit) -> Visitor:
    if not visit.has_cookie:
        raise Refusal(409, "No valid cookie says whose data this is, so nothing has been changed.")
    return visit.visitor


def _session(connection: Connection, visit: Visit) -> dict[str, Any]:
    visitor = visit.visitor
    return {
        "id": visitor.id,
        "key": visit.site.tokens.issue("recovery", visitor.id, visitor.key_version),
        "site": visit.site.database.name,
        "has_resume": visitor.has_resume,
        "resume_key": visitor.resume_key,
        "latest": history.latest(connection, visitor.id),
        "delivery": experiments.delivery_for(connection, visitor.id, joining=visit.has_cookie),
    }


def _own_resume(connection: Connection, visit: Visit) -> str:
    visitor = visit.visitor
    return (visitor.has_resume and profiles.resume(connection, visitor.resume_key)) or ""


def _save(visit: Visit, text: str, replaces: str) -> JSONResponse:
    try:
        visit.visitor = profiles.save_resume(visit.site.database, visit.visitor.id, text, replaces)
    except profiles.Retired:
        raise Refusal(410, "This visitor's data has just been deleted. Reload the page.") from None
    except profiles.ResumeChanged:
        raise Refusal(412, "Not saved: another résumé has been saved meanwhile.") from None
    return JSONResponse({"resume": text})
