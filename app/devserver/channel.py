"""What open pages are told: the version of the sources, the faults, and the server's errors.

It is a WebSocket because that is no HTTP request: it takes none of a browser's six connections,
and does not keep a test from seeing the network go idle.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from devserver.faults import Faults

HOSTS = ("127.0.0.1", "localhost")


class Channel:
    def __init__(self, version: str, port: int, faults: Faults) -> None:
        self.version = version
        self.port = port
        self.faults = faults
        self._restarting = False
        self._errors: deque[tuple[float, str]] = deque(maxlen=10)
        self._pages: set[asyncio.Queue[dict[str, Any]]] = set()

    def tags(self, script_line: int = 0) -> str:
        """The HTML that connects a page. `script_line` is where its Python is in index.html."""
        return (
            '<link rel="stylesheet" href="/dev/static/devserver.css">'
            '<script defer src="/dev/static/live.js" '
            f'data-version="{self.version}" data-port="{self.port}" '
            f'data-script-line="{script_line}"></script>'
        )

    def set_faults(self, faults: Faults) -> None:
        self.faults = faults
        self._broadcast(faults=faults.model_dump())

    def report(self, traceback: str) -> None:
        self._errors.append((time.time(), traceback))
        self._broadcast(errors=[traceback])

    def announce_restart(self) -> None:
        self._restarting = True
        self._broadcast(restarting=True)

    def errors_since(self, moment: float) -> list[str]:
        return [traceback for at, traceback in self._errors if at >= moment]

    def _broadcast(self, **message: Any) -> None:
        for page in self._pages:
            page.put_nowait(message)

    async def serve(self, socket: WebSocket) -> None:
        """`since` is when the page was asked for, so that it hears of errors in its own making."""
        since = socket.query_params.get("since", "")
        if not (_is_from_this_site(socket) and since.isdecimal() and len(since) < 20):
            await socket.close()
            return
        await socket.accept()
        page: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        state = {
            "version": self.version,
            "restarting": self._restarting,
            "faults": self.faults.model_dump(),
            "errors": self.errors_since(int(since) / 1000),
        }
        page.put_nowait(state)
        self._pages.add(page)
        forwarding = asyncio.create_task(_forward(page, socket))
        try:
            await socket.receive()  # Pages say nothing, so this is the end.
        finally:
            self._pages.remove(page)
            forwarding.cancel()


async def _forward(page: asyncio.Queue[dict[str, Any]], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_json(await page.get())


def _is_from_this_site(socket: WebSocket) -> bool:
    """Any site's page may open a WebSocket to any server, which must refuse for itself."""
    host = socket.headers.get("host", "")
    return host.partition(":")[0] in HOSTS and socket.headers.get("origin") == f"http://{host}"
