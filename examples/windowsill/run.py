"""Build the `fewer` wheel, then serve the page on one port and its API on another."""

import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from api import create_app
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
FROM_NPM = {
    "/pyscript": "@pyscript/core/dist",
    "/pyodide": "pyodide",
    "/micropython": "@micropython/micropython-webassembly-pyscript",
}


def build_wheel() -> bytes:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        subprocess.run(command, cwd=CHECKOUT / "wheels/fewer", check=True)
        return next(Path(folder).glob("*.whl")).read_bytes()


def create_site(api_origin: str) -> ASGIApp:
    packages = CHECKOUT / "node_modules"
    return Starlette(
        routes=[
            Route("/fewer.whl", Response(build_wheel())),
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
        await apps[scope["server"][1]](scope, receive, send)

    print(f"Windowsill is at {page} and its API at {api}", flush=True)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(by_port, lifespan="off", ws="none")).run(sockets)


if __name__ == "__main__":
    main()
