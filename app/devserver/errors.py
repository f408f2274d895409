"""The server's Python errors, on their way to a page."""

import html
import logging
import os
from collections.abc import Callable, Iterable
from traceback import StackSummary, TracebackException

from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Router, WebSocketRoute
from starlette.types import ASGIApp

from devserver.channel import HOSTS, Channel
from devserver.files import FreshFiles
from devserver.sources import CHECKOUT, HERE
from devserver.templates import TemplateError

MAX_FRAMES = 6  # The rest are in the log.
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Python error</title>
<link rel="icon" href="/dev/static/error.svg">
{tags}
<body>{tracebacks}</body>
</html>
"""
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
}


def describe(error: BaseException) -> str:
    """The traceback, cut to its last frames in Shortlist and fewer if it has any."""
    if isinstance(error, TemplateError):
        return str(error)
    traceback = TracebackException.from_exception(error)
    ours = tuple(str(CHECKOUT / "app" / package) for package in ("shortlist", "fewer"))
    if frames := [frame for frame in traceback.stack if frame.filename.startswith(ours)]:
        traceback.stack = StackSummary.from_list(frames[-MAX_FRAMES:])
    return "".join(traceback.format()).replace(f"{CHECKOUT}{os.sep}", "")


class ErrorLogHandler(logging.Handler):
    """Passes on each exception that is logged."""

    def __init__(self, report: Callable[[str], None]) -> None:
        super().__init__(logging.ERROR)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and isinstance(record.exc_info[1], Exception):
            self._report(describe(record.exc_info[1]))


def error_page(channel: Channel, tracebacks: Iterable[str]) -> HTMLResponse:
    blocks = "".join(f"<pre data-traceback>{html.escape(text)}</pre>" for text in tracebacks)
    return HTMLResponse(PAGE.format(tags=channel.tags(), tracebacks=blocks), 500, HEADERS)


def error_app(channel: Channel, error: Exception) -> ASGIApp:
    """For a site that cannot start: the error at every address, until a file changes."""
    routes = [
        WebSocketRoute("/dev/live", channel.serve),
        Mount("/dev/static", FreshFiles(directory=HERE / "static")),
        Mount("", error_page(channel, [describe(error)])),
    ]
    return TrustedHostMiddleware(Router(routes), HOSTS)
