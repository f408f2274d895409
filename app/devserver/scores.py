"""Score faults. They change scores as they are read, and write nothing.

So they apply to scores that were computed long ago, wherever those are shown, and end the
moment that they are switched off.
"""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection

from devserver.channel import Channel
from shortlist.server.scoring import ledger
from shortlist.server.scoring.held_polls import HeldPoll, HeldPolls
from shortlist.server.scoring.ledger import Score, look_up
from shortlist.server.storage.database import Database

PENDING: Score = {"state": "pending"}
FAILED: Score = {"state": "failed"}


class ScoreFaults:
    """Inside a `with` block, it stands in for `ledger.look_up`."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._first_asked: dict[tuple[str, str], float] = {}

    def __enter__(self) -> None:
        ledger.look_up = self._look_up

    def __exit__(self, *error: object) -> None:
        ledger.look_up = look_up

    def restart_delays(self) -> None:
        """Make the scores whose delay has ended slow once more."""
        since = time.monotonic() - self._channel.faults.slow_scores
        self._first_asked = {k: at for k, at in self._first_asked.copy().items() if at > since}

    def _look_up(
        self, connection: Connection, resume_key: str, ids: Collection[str], **options: Any
    ) -> dict[str, Score]:
        scores = look_up(connection, resume_key, ids, **options)
        faults = self._channel.faults
        for job in scores:
            if faults.backlog or (faults.slow_scores and not self._is_due(resume_key, job)):
                scores[job] = PENDING
            elif faults.failing_scores:
                scores[job] = FAILED
        return scores

    def _is_due(self, resume_key: str, job: str) -> bool:
        now = time.monotonic()
        asked = self._first_asked.setdefault((resume_key, job), now)
        return now >= asked + self._channel.faults.slow_scores


class FaultyHeldPolls(HeldPolls):
    """Under a score fault a held poll rereads its scores, and ignores what workers announce."""

    def __init__(self, database: Database, capacity: int, channel: Channel) -> None:
        super().__init__(database, capacity)
        self._ledger_database = database
        self._channel = channel

    @contextmanager
    def seat(self, resume_key: str, ids: Collection[str]) -> Iterator[HeldPoll | None]:
        faulty = self._channel.faults.affects_scores
        with super().seat("nobody's" if faulty else resume_key, ids) as seat:
            watching = faulty and seat and asyncio.create_task(self._watch(seat, resume_key, ids))
            try:
                yield seat
            finally:
                if watching:
                    watching.cancel()

    async def _watch(self, seat: HeldPoll, resume_key: str, ids: Collection[str]) -> None:
        def settled() -> list[str]:
            with self._ledger_database.read() as connection:
                scores = ledger.look_up(connection, resume_key, ids)
            return [job for job, score in scores.items() if score["state"] != "pending"]

        while True:
            await asyncio.sleep(0.1)
            seat.cross_off(await asyncio.to_thread(settled))
