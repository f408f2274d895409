"""Small sites on loopback, for tests and benchmarks of what browsers download."""

import gzip
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import uvicorn
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from shortlist.bundler.release import CHECKOUT
from shortlist.server.assets import MEDIA_TYPES

PACKAGES = {
    "pyscript": CHECKOUT / "node_modules/@pyscript/core/dist",
    "pyodide": CHECKOUT / "node_modules/pyodide",
    "micropython": CHECKOUT / "node_modules/@micropython/micropython-webassembly-pyscript",
}


@contextmanager
def serving(app: ASGIApp) -> Iterator[str]:
    """Run an app in a thread, and give its address."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def stock_pyscript(pages: Mapping[str, str], downloads: Mapping[str, bytes] = {}) -> ASGIApp:
    """PyScript as it is shipped, self-hosted, gzipped and cached for good.

    It lies at /pyscript/core.js, /pyodide/pyodide.mjs and /micropython/micropython.mjs, beside the
    given pages and downloads, whose keys are paths.
    """

    def runtime(request: Request) -> Response:
        package, name = request.path_params["package"], request.path_params["name"]
        if package not in PACKAGES or not (path := PACKAGES[package] / name).is_file():
            return Response(status_code=404)
        headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
        return Response(_gzipped(path), headers=headers, media_type=MEDIA_TYPES.get(path.suffix))

    return Router(
        [
            *(Route(path, HTMLResponse(page)) for path, page in pages.items()),
            *(Route(path, Response(content)) for path, content in downloads.items()),
            Route("/favicon.ico", Response(status_code=204)),
            Route("/{package}/{name}", runtime),
        ]
    )


@cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)
