"""Serve the page and the `fewer` wheel on one port, and the API on another."""

import socket
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from api import create_app
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
FROM_NPM = {
    "/pyscript": "@pyscript/core/dist",
    "/pyodide": "pyodide",
    "/micropython": "@micropython/micropython-webassembly-pyscript",
}


def wheel(request: Request) -> Response:
    sources = sorted((CHECKOUT / "app/fewer").rglob("*.py"))
    return Response(build_wheel(tuple((path, path.stat().st_mtime_ns) for path in sources)))


@lru_cache(maxsize=1)
def build_wheel(version: object) -> bytes:
    """Builds again whenever `version` differs."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        subprocess.run(command, cwd=CHECKOUT / "wheels/fewer", check=True)
        return next(Path(folder).glob("*.whl")).read_bytes()


def create_site(api_origin: str) -> ASGIApp:
    packages = CHECKOUT / "node_modules"
    return Starlette(
        routes=[
            Route("/fewer.whl", wheel),
            Route("/settings.py", Response(f"API = {api_origin!r}\n")),
            *(Mount(at, StaticFiles(directory=packages / name)) for at, name in FROM_NPM.items()),
            Mount("/", StaticFiles(directory=HERE / "page", html=True)),
        ]
    )


def main() -> None:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
    page_port, api_port = (each.getsockname()[1] for each in sockets)
    page, api = f"http://127.0.0.1:{page_port}", f"http://127.0.0.1:{api_port}"
    apps = {page_port: create_site(api), api_port: create_app(page)}

    async def by_port(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_uncached(message: Message) -> None:
            """Otherwise a browser goes on running its old copy of a file that you have edited."""
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"cache-control", b"no-cache")]
            await send(message)

        await apps[scope["server"][1]](scope, receive, send_uncached)

    print(f"Windowsill is at {page} and its API at {api}", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(by_port, lifespan="off", ws="none")).run(sockets)


if __name__ == "__main__":
    main()
