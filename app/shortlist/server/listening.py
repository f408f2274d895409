"""Taking a port, and running an app on it until a signal says to stop."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Literal

import click
import uvicorn
from starlette.types import ASGIApp


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def listen(host: str, port: int) -> socket.socket:
    """Call this first, so that nobody sits through an import to hear that the port is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise click.ClickException(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --port."
        ) from error


class Server(uvicorn.Server):
    def __init__(
        self,
        app: ASGIApp,
        before_stopping: Callable[[], None],
        *,
        proxies: Sequence[str] = (),
        websockets: Literal["none", "websockets-sansio"] = "none",
    ) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws=websockets,
            ws_ping_interval=None,  # A page that is paused in a debugger has not gone.
            log_config=None,
            access_log=False,  # Addresses and searches are nobody's business.
            server_header=False,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=list(proxies),
            timeout_keep_alive=65,  # Longer than any lane, and than a proxy's usual 60 s.
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)
        self.signalled = False
        self._link = ""
        self._before_stopping = before_stopping

    def run_on(self, listener: socket.socket, link: str = "") -> None:
        """Once it is ready, it prints the link, or else its own address."""
        self._link = link or url_of(listener)
        _allow_many_connections()
        gc.freeze()  # Or each full collection would go through all the libraries' objects.
        # uvicorn raises its signal again once it has stopped, which would skip all clean-up.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self._note_signal)
        self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        print(f"Shortlist is at {self._link}", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._before_stopping()
        await super().shutdown(sockets)

    def _note_signal(self, number: int, frame: FrameType | None) -> None:
        self.signalled = self.should_exit = True


def _allow_many_connections() -> None:
    """Each held poll is an open file, and the usual limit is 1,024 or less."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
