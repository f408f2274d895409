"""What lets the app open with no network: a service worker, its one page, and a visitor's copy."""

import json
import re
from importlib.resources import files
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.types import ASGIApp

from fewer.asgi import Refusal, subrequest
from shortlist.contract.applications import KeptCards
from shortlist.contract.jobs import Card
from shortlist.contract.lists import CarouselCards
from shortlist.contract.offline import MAX_JOBS, OfflineCopy, OfflineRequest
from shortlist.screens.address import link
from shortlist.screens.layout import empty_frame
from shortlist.screens.routes import ROUTES
from shortlist.screens.screen import OUTAGES, reads_of
from shortlist.server.api import problems
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit
from shortlist.server.assets import Assets

CARDS = 50
JOB_READS = ("posting", "qualifications", "score")
SHELL = "/offline"
WORKER = "/service-worker.js"


def copy_router(api: ASGIApp) -> APIRouter:
    """`api` must not be rate limited: this call has been charged for as a whole."""
    router = json_router("offline")

    @router.post("/api/offline", responses=problems.RESPONSES)
    async def offline_copy(request: Request, body: OfflineRequest) -> OfflineCopy:
        """The next 50 cards, the shortlist, and the pages of their jobs. It starts no score."""

        async def read(url: str) -> Any:
            answer = await subrequest(api, request.scope, "GET", url)
            if answer.status >= 500:
                raise Refusal(503, "The copy could not be made.", {"Retry-After": "60"})
            return json.loads(answer.body) if answer.status == 200 else None

        shortlist: KeptCards = await read("/api/shortlist")
        carousel: CarouselCards = await read("/api/carousel")
        cards = more = carousel["jobs"]
        while more and len(cards) < CARDS:
            held = ",".join(card["id"] for card in cards)
            more = (await read(link("/api/carousel", [("exclude", held)])))["jobs"]
            cards += more
        del cards[CARDS:]
        wanted: list[Card] = [*shortlist["jobs"][: MAX_JOBS - CARDS], *cards]
        ready = {c["id"] for c in wanted if c["score"] and c["score"]["state"] == "ready"}
        up_to_date = set(body["have"]) - ready.intersection(body.get("unscored", ()))
        jobs = {
            job: {name: await read(reads_of(job)[name]) for name in JOB_READS}
            for job in (card["id"] for card in wanted)
            if job not in up_to_date
        }
        return {
            "carousel": carousel,
            "shortlist": shortlist,
            "jobs": jobs,
            "profile": await read("/api/profile"),
            "preferences": await read("/api/preferences"),
        }

    return router


def worker_router(assets: Assets) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def shell(visit: CurrentVisit) -> str:
        # The worker asks by itself, and a late reply must not undo a change of visitor.
        visit.sets_cookie = False
        body = empty_frame(assets.release)
        return assets.page(visit.site.settings.runtime, title="Shortlist", body=body)

    @router.get(SHELL)
    async def shell_page(visit: CurrentVisit) -> Response:
        return HTMLResponse(shell(visit))

    @router.get(WORKER)
    async def service_worker(visit: CurrentVisit) -> Response:
        """Its text changes with each release, which is what makes a browser install it again."""
        paths = "|".join(re.sub(r"\{\w+\}", "[^/]*", route.path) for route in ROUTES)
        release = {
            "name": f"{assets.release}-{visit.site.settings.runtime}",
            "shell": SHELL,
            "files": assets.needed_by(shell(visit)),
            "pages": f"^({paths})$",
            "outages": OUTAGES,
        }
        parts = [
            f"const RELEASE = {json.dumps(release)};",
            files("shortlist.server").joinpath("service_worker.js").read_text(encoding="utf-8"),
            files("fewer").joinpath("sync.js").read_text(encoding="utf-8"),
        ]
        return Response("\n".join(parts), media_type="text/javascript")

    return router
