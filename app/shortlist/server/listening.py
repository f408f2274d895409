"""Running the app on uvicorn until a signal says to stop."""

import signal
import socket
import sys

import uvicorn
from starlette.types import ASGIApp

from shortlist.server.site import Site


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site) -> None:
        super().__init__(config)
        self._site = site

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            host, port = listener.getsockname()[:2]
            host = f"[{host}]" if ":" in host else host
            print(f"Shortlist is at http://{host}:{port}/", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.waiting_room.empty()
        await super().shutdown(sockets)


def run_server(app: ASGIApp, site: Site, listener: socket.socket, proxies: list[str]) -> None:
    _allow_many_connections()
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # Addresses and searches are nobody's business.
        server_header=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=proxies,
        timeout_keep_alive=65,  # Longer than any lane, and than a proxy's usual 60 s.
        timeout_graceful_shutdown=10,
    )
    # uvicorn raises its signal again once it has stopped, which would skip the callers' clean-up.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    Server(config, site).run([listener])


def _allow_many_connections() -> None:
    """Each held poll is an open file, and the usual limit is 1,024 or less."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
