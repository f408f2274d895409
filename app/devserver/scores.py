"""Score faults. They change scores as they are read, and write nothing.

So they apply to scores that were computed long ago, wherever those are shown, and end the
moment that they are switched off.
"""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from devserver.channel import Channel
from shortlist.contract.scores import Score
from shortlist.server.scoring.held_polls import HeldPoll, HeldPolls
from shortlist.server.scoring.source import ScoreSource
from shortlist.server.scoring.store import FAILED, PENDING
from shortlist.server.storage.database import Database

# No résumé has this key, so a poll that is held under it hears nothing from the workers.
NO_RESUME = "none"


class ScoreFaults(ScoreSource):
    def __init__(self, database: Database, channel: Channel) -> None:
        self._database = database
        self._channel = channel
        self._first_asked: dict[tuple[str, str], float] = {}

    def restart_delays(self) -> None:
        """Make the scores whose delay has ended slow once more."""
        since = time.monotonic() - self._channel.faults.slow_scores
        self._first_asked = {k: at for k, at in self._first_asked.copy().items() if at > since}

    def look_up(
        self, connection: Connection, resume_key: str, ids: Collection[str], *, detail: bool = False
    ) -> dict[str, Score]:
        scores = super().look_up(connection, resume_key, ids, detail=detail)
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

    @contextmanager
    def watch(
        self, polls: HeldPolls, resume_key: str, ids: Collection[str]
    ) -> Iterator[HeldPoll | None]:
        """Under a score fault a held poll rereads its scores, and ignores what workers announce."""
        faulty = self._channel.faults.affects_scores
        with polls.hold(NO_RESUME if faulty else resume_key, ids) as held:
            watching = faulty and held and asyncio.create_task(self._reread(held, resume_key, ids))
            try:
                yield held
            finally:
                if watching:
                    watching.cancel()

    async def _reread(self, held: HeldPoll, resume_key: str, ids: Collection[str]) -> None:
        def settled() -> set[str]:
            with self._database.read() as connection:
                scores = self.look_up(connection, resume_key, ids)
            return {job for job, score in scores.items() if score["state"] != "pending"}

        before: set[str] = set()
        while True:
            await asyncio.sleep(0.1)
            now = await asyncio.to_thread(settled)
            held.mark_settled(now - before)
            before = now
