"""A problem, shown as a page to a person who reached it by a link or by typing an address."""

import json
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shortlist.screens.html import h
from shortlist.screens.layout import navigation
from shortlist.server.assets import Assets


class ErrorPages:
    """Only a browser's navigation asks for HTML, so the pages' calls and scripts still get JSON."""

    def __init__(self, app: ASGIApp, assets: Assets) -> None:
        self._app = app
        self._assets = assets

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self._app(scope, receive, send)
            return
        start: Message | None = None

        async def send_as_page(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and _is_problem(message):
                start = message
            elif start:  # A problem's body comes in one piece.
                page = self._page(start["status"], json.loads(message["body"])["detail"]).encode()
                headers = MutableHeaders(scope=start)
                headers["content-type"] = "text/html; charset=utf-8"
                headers["content-length"] = str(len(page))
                await send(start)
                await send({"type": "http.response.body", "body": page})
            else:
                await send(message)

        await self._app(scope, receive, send_as_page)

    def _page(self, status: int, detail: str) -> str:
        heading = "No such page" if status == 404 else "This page cannot be shown"
        if detail == HTTPStatus.NOT_FOUND.phrase:
            detail = "Nothing is at this address. Check it for a typo."
        advice = h("p", h("a", "Search for jobs", href="/"))
        body = [
            h("header", h("span.brand", "Shortlist"), navigation("")),
            h("main", h("div.empty", h("h1", heading), h("p", detail), advice)),
        ]
        return self._assets.plain_page(
            title=f"{heading} · Shortlist", body="".join(part.text for part in body)
        )


def _is_problem(start: Message) -> bool:
    return MutableHeaders(scope=start).get("content-type") == "application/problem+json"
