"""What one request cost, and the two layers that time it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Receive, Scope, Send

from shortlist.contract.reports import Report, Result

BATCH = "POST /api/batch"
OTHER = "Other"
# A report's time is the browser's, so a wrong clock can make any delay. This limits the harm.
LONGEST_DELAY = 3600

Clock = Callable[[], float]


@dataclass(slots=True)
class Usage:
    """`seconds` leaves out the time held, and includes that of the `parts`."""

    endpoint: str = OTHER
    seconds: float = 0
    parts: list[tuple[str, float]] = field(default_factory=list)
    poll: str = ""
    has_cookie: bool = True
    statuses: list[str] = field(default_factory=list)
    delays: list[tuple[str, float]] = field(default_factory=list)
    """The kind of each report stored, and its age."""

    @contextmanager
    def held(self, clock: Clock) -> Iterator[None]:
        started = clock()
        try:
            yield
        finally:
            self.seconds -= clock() - started

    def count_reports(self, sent: Sequence[Report], results: Sequence[Result]) -> None:
        now = time.time()
        for report, result in zip(sent, results, strict=True):
            self.statuses.append(result["status"])
            if result["status"] == "stored":
                delay = min(max(0, now - report["at"] / 1000), LONGEST_DELAY)
                self.delays.append((report["kind"], delay))


class RequestTimer:
    """Hands each request's usage to `record`, with its visitor's id."""

    def __init__(self, app: ASGIApp, record: Callable[[str, Usage], None], clock: Clock) -> None:
        self._app = app
        self._clock = clock
        self._record = record

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = self._clock()
        try:
            await self._app(scope, receive, send)
        finally:
            if visit := scope.get("visit"):
                visit.usage.endpoint = BATCH if "fewer.batch" in scope else _endpoint(scope)
                visit.usage.seconds += self._clock() - started
                visit.usage.has_cookie = visit.has_cookie
                self._record(visit.visitor.id, visit.usage)


class PartTimer:
    """Times each call of a batch, and each read of a first screen."""

    def __init__(self, app: ASGIApp, clock: Clock) -> None:
        self._app = app
        self._clock = clock

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "fewer.part" not in scope:
            await self._app(scope, receive, send)
            return
        scope.pop("route", None)  # The page's, which a read inherits.
        started = self._clock()
        try:
            await self._app(scope, receive, send)
        finally:
            scope["visit"].usage.parts.append((_endpoint(scope), self._clock() - started))


def _endpoint(scope: Scope) -> str:
    """The method and the route's template: never anything that the visitor wrote."""
    route = scope.get("route")
    if route is None or scope["method"] not in route.methods:
        return OTHER
    # A route need not know the prefix that its router was included under.
    prefix = "/api" if scope["path"].startswith("/api/") else ""
    return f"{scope['method']} {prefix}{route.path.removeprefix(prefix)}"
