"""One process, which replaces itself when the sources change and keeps its socket meanwhile.

Requests that arrive during a restart wait in the socket's queue, so none is refused.
"""

import asyncio
import os
import socket
import sys
from collections.abc import Callable
from typing import NoReturn, Self

from pydantic import BaseModel
from starlette.types import ASGIApp

from devserver import sources
from devserver.channel import Channel
from devserver.faults import Faults
from shortlist.server.listening import Server

STATE_VARIABLE = "SHORTLIST_DEV_RESTART"


class RestartState(BaseModel):
    """What a process leaves for the one that replaces it."""

    listener: int
    faults: Faults

    @classmethod
    def take(cls) -> Self | None:
        text = os.environ.pop(STATE_VARIABLE, None)
        return cls.model_validate_json(text) if text else None

    def restart(self, **options: object) -> NoReturn:
        """Become a new serve.py, with those of these options that are not None."""
        os.set_inheritable(self.listener, True)
        environment = os.environ | {STATE_VARIABLE: self.model_dump_json(exclude_defaults=True)}
        python_and_script = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
        flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
        os.execve(sys.executable, [sys.executable, *python_and_script, *flags], environment)


class WatchingServer(Server):
    """Stops on a signal and, if `watching`, on a change to the sources."""

    def __init__(
        self,
        app: ASGIApp,
        channel: Channel,
        watching: bool,
        before_stopping: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(app, before_stopping, websockets="websockets-sansio")
        self._channel = channel
        self._watching = watching

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        watcher = asyncio.create_task(self._stop_on_change()) if self._watching else None
        try:
            await super().serve(sockets)
        finally:
            if watcher:
                watcher.cancel()

    async def _stop_on_change(self) -> None:
        await sources.changed_from(self._channel.version)
        print("A file has changed. Restarting.", flush=True)
        self._channel.announce_restart()
        await asyncio.sleep(0.1)  # For that to reach the pages.
        self.should_exit = True
