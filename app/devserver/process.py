"""One process, which replaces itself when the sources change and keeps its socket meanwhile.

Requests that arrive during a restart wait in the socket's queue, so none is refused.
"""

import asyncio
import os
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
TICKS_A_LOOK = 4  # uvicorn ticks ten times a second.


class RestartState(BaseModel):
    """What a process leaves for the one that replaces it."""

    listener: int
    imported: bool
    faults: Faults

    @classmethod
    def take(cls) -> Self | None:
        text = os.environ.pop(STATE_VARIABLE, None)
        return cls.model_validate_json(text) if text else None

    def restart(self) -> NoReturn:
        os.set_inheritable(self.listener, True)
        environment = os.environ | {STATE_VARIABLE: self.model_dump_json(exclude_defaults=True)}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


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

    async def on_tick(self, counter: int) -> bool:
        if await super().on_tick(counter):
            return True
        if not self._watching or counter % TICKS_A_LOOK:
            return False
        if await asyncio.to_thread(sources.version) == self._channel.version:
            return False
        print("A file has changed. Restarting.", flush=True)
        self._channel.announce_restart()
        await asyncio.sleep(0.1)  # For that to leave, and for an editor to save its other files.
        return True
