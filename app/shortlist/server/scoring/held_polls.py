"""Held polls wait here, each as no more than a future."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from shortlist.server.storage.announcements import Listener
from shortlist.server.storage.database import Database


class HeldPoll:
    """One poll. `done` completes when none of its jobs is left, or the room is emptied."""

    def __init__(self, ids: Collection[str]) -> None:
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._left = set(ids)

    def cross_off(self, ids: Collection[str]) -> None:
        self._left.difference_update(ids)
        if not self._left:
            self.release()

    def release(self) -> None:
        if not self.done.done():
            self.done.set_result(None)


class HeldPolls:
    def __init__(self, database: Database, capacity: int) -> None:
        self.capacity = capacity
        self.held = 0
        self._seats: dict[str, set[HeldPoll]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listener = Listener(database, self._hear)

    @contextmanager
    def seat(self, resume_key: str, ids: Collection[str]) -> Iterator[HeldPoll | None]:
        """A seat, if one is free. Take it before reading the scores, so as to miss no news."""
        if self.held >= self.capacity:
            yield None
            return
        seat = HeldPoll(ids)
        self._loop = asyncio.get_running_loop()
        self._seats.setdefault(resume_key, set()).add(seat)
        self.held += 1
        self._listener.wanted.set()
        try:
            yield seat
        finally:
            self.held -= 1
            self._seats[resume_key].remove(seat)
            if not self._seats[resume_key]:
                del self._seats[resume_key]
            if not self.held:
                self._listener.wanted.clear()

    def empty(self) -> None:
        """Answer every held poll now, and hold no more."""
        self.capacity = 0
        for seats in self._seats.values():
            for seat in seats:
                seat.release()

    def close(self) -> None:
        self._listener.close()

    def _hear(self, message: str) -> None:
        resume_key, *ids = message.split()
        if self._loop and resume_key in self._seats:
            self._loop.call_soon_threadsafe(self._tell, resume_key, ids)

    def _tell(self, resume_key: str, ids: list[str]) -> None:
        for seat in self._seats.get(resume_key, ()):
            seat.cross_off(ids)
