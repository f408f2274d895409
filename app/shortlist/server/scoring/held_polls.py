"""Held polls wait here, with no thread and no database connection."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from shortlist.server.storage.announcements import Listener
from shortlist.server.storage.database import Database


class HeldPoll:
    """One poll, which hears when its jobs' scores settle. A release ends its waiting for good."""

    def __init__(self, ids: Collection[str]) -> None:
        self.released = False
        self._ids = frozenset(ids)
        self._settled: set[str] = set()
        self._changed = asyncio.Event()

    def mark_settled(self, ids: Collection[str]) -> None:
        if ours := self._ids.intersection(ids):
            self._settled |= ours
            self._changed.set()

    def release(self) -> None:
        self.released = True
        self._changed.set()

    async def wait_for_all(self, seconds: float) -> None:
        await self._wait_for(len(self._ids), seconds)

    async def wait_for_any(self, seconds: float) -> set[str]:
        """The jobs that have been marked since the last call."""
        await self._wait_for(1, seconds)
        settled, self._settled = self._settled, set()
        return settled

    async def _wait_for(self, count: int, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while len(self._settled) < count and not self.released:
                    self._changed.clear()
                    await self._changed.wait()


class HeldPolls:
    def __init__(self, database: Database, capacity: int) -> None:
        self.capacity = capacity
        self.count = 0
        self._by_resume: dict[str, set[HeldPoll]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listener = Listener(database, self._on_announcement)

    @contextmanager
    def hold(self, resume_key: str, ids: Collection[str]) -> Iterator[HeldPoll | None]:
        """None if too many are held. Enter this before reading the scores, to miss no news."""
        if self.count >= self.capacity:
            yield None
            return
        held = HeldPoll(ids)
        self._loop = asyncio.get_running_loop()
        self._by_resume.setdefault(resume_key, set()).add(held)
        self.count += 1
        self._listener.wanted.set()
        try:
            yield held
        finally:
            self.count -= 1
            self._by_resume[resume_key].remove(held)
            if not self._by_resume[resume_key]:
                del self._by_resume[resume_key]
            if not self.count:
                self._listener.wanted.clear()

    def release_all(self) -> None:
        """Answer every held poll now, and hold no more."""
        self.capacity = 0
        for polls in self._by_resume.values():
            for held in polls:
                held.release()

    def close(self) -> None:
        self._listener.close()

    def _on_announcement(self, message: str) -> None:
        resume_key, *ids = message.split()
        if self._loop and resume_key in self._by_resume:
            self._loop.call_soon_threadsafe(self._mark_settled, resume_key, ids)

    def _mark_settled(self, resume_key: str, ids: list[str]) -> None:
        for held in self._by_resume.get(resume_key, ()):
            held.mark_settled(ids)
