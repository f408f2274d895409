"""One process, which replaces itself when the sources change and keeps its socket meanwhile.

Requests that arrive during a restart wait in the socket's queue, so none is refused.
"""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Callable
from types import FrameType
from typing import NoReturn, Self

import uvicorn
from pydantic import BaseModel
from starlette.types import ASGIApp

from workbench import sources
from workbench.channel import Channel
from workbench.faults import Faults

HANDOVER = "SHORTLIST_DEV_HANDOVER"
TICKS_A_LOOK = 4  # uvicorn ticks ten times a second.


class Handover(BaseModel):
    """What a process leaves for the one that replaces it."""

    listener: int
    imported: bool
    faults: Faults

    @classmethod
    def take(cls) -> Self | None:
        text = os.environ.pop(HANDOVER, None)
        return cls.model_validate_json(text) if text else None

    def restart(self) -> NoReturn:
        os.set_inheritable(self.listener, True)
        environment = os.environ | {HANDOVER: self.model_dump_json(exclude_defaults=True)}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


class Process:
    def __init__(self, listener: socket.socket, channel: Channel, watching: bool) -> None:
        self.listener = listener
        self.channel = channel
        self.watching = watching
        self.told_to_stop = False

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.channel.port}"

    def serve(self, app: ASGIApp, before_stopping: Callable[[], None] = lambda: None) -> None:
        """Returns on a signal, or on a change to the sources."""
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="websockets-sansio",
            ws_ping_interval=None,  # A page that is paused in a debugger has not gone.
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=65,
            timeout_graceful_shutdown=10,
        )
        for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes these on once it has stopped.
            signal.signal(stop, self._stop)
        _Server(config, self, before_stopping).run([self.listener.dup()])

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self.told_to_stop = True


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, process: Process, before_stopping: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._process = process
        self._before_stopping = before_stopping

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        print(f"Shortlist is at {self._process.url}/", flush=True)

    async def on_tick(self, counter: int) -> bool:
        if await super().on_tick(counter) or self._process.told_to_stop:
            return True
        if not self._process.watching or counter % TICKS_A_LOOK:
            return False
        if await asyncio.to_thread(sources.version) == self._process.channel.version:
            return False
        print("A file has changed. Restarting.", flush=True)
        self._process.channel.announce_restart()
        await asyncio.sleep(0.1)  # For that to leave, and for an editor to save its other files.
        return True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._before_stopping()
        await super().shutdown(sockets)
