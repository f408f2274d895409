"""Compressing pages, where that gives nothing away."""

from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from shortlist.screens.routes import is_page


class PageCompression:
    """A page holds the visitor's key beside words from its address. Another site could choose
    those words and learn the key from the compressed size (BREACH), so a page is compressed only
    if the browser says that the visitor or this site asked for it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._compressed = GZipMiddleware(app, compresslevel=4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        compress = (
            scope["type"] == "http"
            and is_page(scope["path"])
            and Headers(scope=scope).get("sec-fetch-site") in ("none", "same-origin")
        )
        await (self._compressed if compress else self._app)(scope, receive, send)
