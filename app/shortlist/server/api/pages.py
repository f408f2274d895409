"""The first screen, drawn here with the browser's own views from the browser's own reads.

The replies travel in the page too, so that Python takes over without asking again.
"""

import json

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp

import fewer
from fewer.asgi import Refusal, subrequest
from shortlist.server.api import scores
from shortlist.server.api.visit import Visiting
from shortlist.server.assets import Assets
from shortlist.ui.views.address import Address
from shortlist.ui.views.known import Known
from shortlist.ui.views.layout import first_screen
from shortlist.ui.views.routes import screen_for


def router(api: ASGIApp, assets: Assets) -> APIRouter:
    pages = APIRouter()

    @pages.get("/healthz", tags=["health"])
    async def healthy() -> JSONResponse:
        """The server listens only once its jobs are loaded."""
        return JSONResponse({"status": "ok"})

    async def page(request: Request, visit: Visiting) -> Response:
        async def read(url: str) -> fewer.Response:
            answer = await subrequest(api, request.scope, "GET", url)
            return fewer.Response(answer.status, json.loads(answer.body))

        session = await read("/api/session")
        if not session.ok:
            raise Refusal(session.status, session.problem, {"Retry-After": "2"})
        query = request.scope["query_string"].decode(errors="replace")
        screen = screen_for(Address(f"{request.url.path}?{query}"), Known(session.body))
        replies = {name: await read(url) for name, url in screen.reads().items()}
        screen.take(replies)
        if wanted := screen.unscored():
            await run_in_threadpool(scores.started, visit, wanted)
        boot = {name: [reply.status, reply.body] for name, reply in replies.items()}
        body = first_screen(screen, {"session": session.body, "replies": boot})
        html = assets.page(visit.site.settings.runtime, title=screen.title(), body=body)
        return HTMLResponse(html, screen.status(), {"Cache-Control": "private, no-cache"})

    for path in ("/", "/jobs/{job_id}", "/carousel", "/shortlist", "/profile"):
        pages.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    return pages
