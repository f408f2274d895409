"""Where a page's forms go before Python has started, or where it cannot start.

Each is one call to the API, after which a browser is sent back to the page that it was on.
"""

import time
from typing import Annotated
from urllib.parse import parse_qsl, quote, urlsplit
from uuid import UUID, uuid4, uuid5

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from fewer.asgi import Refusal
from shortlist.contract.ids import JobId
from shortlist.screens.routes import is_page
from shortlist.server.api import profile
from shortlist.server.api.reports import apply_reports
from shortlist.server.api.visit import CurrentVisit, Visit
from shortlist.server.catalogue.jobs import jobs_by_id
from shortlist.server.visitors import history
from shortlist.server.visitors.copies import Copies

# With no script, a reload cannot be told from a new look, so a job counts once in this long.
VIEW_SECONDS = 30 * 60


async def _require_cookie(visit: CurrentVisit) -> None:
    if not visit.has_cookie:
        raise Refusal(409, "This site needs its cookie to save anything. Allow it, and try again.")


async def _fields(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))


Fields = Annotated[dict[str, str], Depends(_fields)]

router = APIRouter(prefix="/forms", include_in_schema=False)
needs_cookie = [Depends(_require_cookie)]


@router.post("/vote", dependencies=needs_cookie)
def vote(
    request: Request,
    visit: CurrentVisit,
    fields: Fields,
    job: JobId,
    was: str = "",
) -> Response:
    """`was` is the choice that the page showed: pressing that one again takes it back.

    A form that is sent twice is stored once. The second finds its choice made or, if the two
    arrive together, has the same id.
    """
    if "choice" not in fields:
        raise Refusal(422, "The form names no choice.")
    value = None if fields["choice"] == was else fields["choice"]
    with visit.site.database.read() as connection:
        shown = jobs_by_id(connection, [job], visit.visitor.id).values()
        copies = Copies(connection, visit.visitor.id, shown)
    now = copies.choices_on(job).get("vote")
    if value != (now["value"] if now else None):
        report_id = _id(visit, "vote", job, value, now and now["at"])
        _report(visit, report_id, "vote", {"job": job, "choice": value})
    return _back(request, "job-" + job)


@router.post("/view", dependencies=needs_cookie, status_code=204)
def count_view(visit: CurrentVisit, job: JobId) -> None:
    _report(visit, uuid4(), "view", {"job": job})


@router.get("/view", status_code=204)
def count_view_without_script(request: Request, visit: CurrentVisit, job: JobId) -> None:
    """The address of an image in `<noscript>`. A prefetch loads no images, and a crawler has no
    cookie."""
    if visit.has_cookie and request.headers.get("sec-fetch-site", "same-origin") == "same-origin":
        _report(visit, _id(visit, "view", job, time.time() // VIEW_SECONDS), "view", {"job": job})


@router.post("/resume", dependencies=needs_cookie)
def save_resume(request: Request, visit: CurrentVisit, fields: Fields, replaces: str) -> Response:
    if "resume" not in fields:
        raise Refusal(422, "The form has no résumé.")
    profile.save_profile(visit, {"resume": fields["resume"]}, replaces)
    return _back(request, "resume-form")


def _id(visit: Visit, *facts: object) -> UUID:
    return uuid5(UUID(visit.visitor.id), repr(facts))


def _report(visit: Visit, report_id: UUID, kind: str, data: dict[str, object]) -> None:
    owner = visit.visitor.id
    with visit.site.database.read() as connection:
        at = max(round(time.time() * 1000), history.latest(connection, owner) + 1)
    report = {"id": str(report_id), "owner": owner, "kind": kind, "at": at, "data": data}
    [result] = apply_reports(visit, {"reports": [report]})["results"]  # type: ignore[list-item]
    if "reason" in result:
        raise Refusal(422, result["reason"])


def _back(request: Request, anchor: str) -> Response:
    """Only the path and query of the referrer are used, so this never leads to another site."""
    if "text/html" not in request.headers.get("accept", ""):
        return Response(status_code=204)
    try:
        came_from = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        came_from = urlsplit("")
    page = came_from._replace(scheme="", netloc="", fragment=quote(anchor))
    return RedirectResponse(page.geturl() if is_page(page.path) else "/", 303)
