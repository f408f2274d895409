"""Who is asking. One `Visit` serves a request and every call that it holds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Connection, RowMapping
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fewer.asgi import Refusal
from shortlist.server.api.cookies import cookie_header
from shortlist.server.api.throttle import Throttle
from shortlist.server.catalogue import jobs
from shortlist.server.site import Site
from shortlist.server.telemetry.usage import Usage
from shortlist.server.visitors import profiles
from shortlist.server.visitors.profiles import Visitor
from shortlist.server.visitors.tokens import Identity, new_visitor_id

COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers allow.


@dataclass
class Visit:
    site: Site
    visitor: Visitor
    has_cookie: bool  # The request came with a valid one. A crawler's never does.
    sets_cookie: bool
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    catalogue_state: Hashable = None
    """It is read at most once for all of the request's calls."""
    _jobs: dict[str, RowMapping | None] = field(default_factory=dict)

    @property
    def asker(self) -> str:
        """Whose turn their tasks take. All requests without a cookie share one, as a crawl's do."""
        return self.visitor.id if self.has_cookie else ""

    def become(self, visitor: Visitor) -> None:
        self.visitor, self.sets_cookie = visitor, True

    def read_visitor_again(self) -> None:
        """Reports have changed the profile, and the request's later calls must see the change."""
        with self.site.database.read() as connection:
            self.visitor = profiles.find(connection, self.visitor.id) or self.visitor

    def note_catalogue(self, state: Hashable) -> None:
        """Jobs are read again, so that no reply is older than the state that it is kept under."""
        self.catalogue_state = state
        self._jobs.clear()

    def job(self, connection: Connection, job_id: str) -> RowMapping:
        """The job, read once however many of the request's calls are about it."""
        if job_id not in self._jobs:
            self._jobs[job_id] = jobs.job(connection, job_id, self.visitor.id)
        if (job := self._jobs[job_id]) is None:
            raise Refusal(404, "There is no job with that id.")
        return job


async def _current(request: Request) -> Visit:
    visit: Visit = request.scope["visit"]
    return visit


CurrentVisit = Annotated[Visit, Depends(_current)]


class VisitorMiddleware:
    """Knows visitors by their cookie, and gives one to anybody else.

    A request may name its visitor in `Shortlist-Visitor`, and is refused if the cookie is not
    theirs. Each reply has the keys of the résumé and of the profile, so a page learns of a change.
    """

    def __init__(self, app: ASGIApp, site: Site, throttle: Throttle) -> None:
        self._app = app
        self._site = site
        self._throttle = throttle

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tokens = self._site.tokens
        request = HTTPConnection(scope)
        identity = tokens.verify("cookie", request.cookies.get(tokens.cookie_name, ""))
        newcomer = Visitor(new_visitor_id(simulated="shortlist-simulated" in request.headers))
        self._throttle.admit(scope, identity.id if identity else newcomer.id, 1)
        visitor = await run_in_threadpool(self._find, identity) if identity else None
        named = request.headers.get("shortlist-visitor")
        if named and (visitor is None or visitor.id != named):
            problem = "This browser's cookie is missing, or is another visitor's."
            raise Refusal(409, problem, {"Shortlist-Cookie": "wrong"})
        # Only a page or /api/me renews the cookie. If any reply did, a slow one could bring
        # back a visitor whom a recovery key had just replaced.
        renews = not scope["path"].startswith("/api/") or scope["path"] == "/api/me"
        visit = scope["visit"] = Visit(
            self._site,
            visitor or newcomer,
            has_cookie=visitor is not None,
            sets_cookie=renews or visitor is None,
        )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["shortlist-resume"] = visit.visitor.resume_key
                headers["shortlist-profile"] = visit.visitor.profile_key
                # The 404 for an icon, which a browser asks for by itself, renews nothing.
                if visit.sets_cookie and (message["status"] < 400 or not visit.has_cookie):
                    headers.append("set-cookie", self._cookie(request, visit.visitor))
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _find(self, identity: Identity) -> Visitor | None:
        with self._site.database.read() as connection:
            visitor = profiles.find(connection, identity.id)
        return visitor if visitor and visitor.key_version == identity.version else None

    def _cookie(self, request: HTTPConnection, visitor: Visitor) -> str:
        tokens = self._site.tokens
        value = tokens.issue("cookie", visitor.id, visitor.key_version)
        return cookie_header(request, tokens.cookie_name, value, COOKIE_SECONDS)
