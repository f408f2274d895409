"""Who is asking. One `Visit` serves a request and every call that it holds."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Connection, RowMapping
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fewer.asgi import Refusal
from shortlist.server.api.throttle import Throttle
from shortlist.server.catalogue import jobs
from shortlist.server.ops.usage import Usage
from shortlist.server.site import Site
from shortlist.server.visitors import profiles
from shortlist.server.visitors.passes import new_visitor_id
from shortlist.server.visitors.profiles import Visitor

COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.


@dataclass
class Visit:
    site: Site
    visitor: Visitor
    has_cookie: bool  # The request came with a valid one. A crawler's never does.
    sets_cookie: bool
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    _jobs: dict[str, RowMapping | None] = field(default_factory=dict)

    def become(self, visitor: Visitor) -> None:
        self.visitor, self.sets_cookie = visitor, True

    def job(self, connection: Connection, job_id: str) -> RowMapping:
        """The job, read once however many of the request's calls are about it."""
        if job_id not in self._jobs:
            self._jobs[job_id] = jobs.job(connection, job_id)
        if (job := self._jobs[job_id]) is None:
            raise Refusal(404, "There is no job with that id.")
        return job


async def _current(request: Request) -> Visit:
    visit: Visit = request.scope["visit"]
    return visit


Visiting = Annotated[Visit, Depends(_current)]


class Door:
    """Knows visitors by their cookie, and gives one to anybody else."""

    def __init__(self, app: ASGIApp, site: Site, throttle: Throttle) -> None:
        self._app = app
        self._site = site
        self._throttle = throttle

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        passes = self._site.passes
        request = HTTPConnection(scope)
        known_id = passes.holder("cookie", request.cookies.get(passes.cookie_name, ""))
        newcomer = Visitor(new_visitor_id(simulated="shortlist-simulated" in request.headers))
        self._throttle.admit(scope, known_id or newcomer.id, 1)
        visitor = await run_in_threadpool(self._find, known_id) if known_id else None
        # Only a page or /api/me renews the cookie. If any reply did, a slow one could bring
        # back a visitor whom a recovery key had just replaced.
        renews = not scope["path"].startswith("/api/") or scope["path"] == "/api/me"
        visit = scope["visit"] = Visit(
            self._site,
            visitor or newcomer,
            has_cookie=visitor is not None,
            sets_cookie=renews or visitor is None,
        )

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and visit.sets_cookie:
                MutableHeaders(scope=message).append("set-cookie", self._cookie(scope, visit))
            await send(message)

        await self._app(scope, receive, send_with_cookie)

    def _find(self, visitor_id: str) -> Visitor | None:
        with self._site.database.read() as connection:
            return profiles.find(connection, visitor_id)

    def _cookie(self, scope: Scope, visit: Visit) -> str:
        passes = self._site.passes
        return (
            f"{passes.cookie_name}={passes.issue('cookie', visit.visitor.id)}; Path=/; "
            f"Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
            + ("; Secure" if scope["scheme"] == "https" else "")
        )
