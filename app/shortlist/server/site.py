"""What one server process has, for as long as it runs."""

import time
from collections.abc import Hashable

from cachetools import LRUCache

from shortlist.server.scoring import tasks
from shortlist.server.scoring.held_polls import HeldPolls
from shortlist.server.scoring.source import ScoreSource
from shortlist.server.settings import Settings
from shortlist.server.storage.database import Database
from shortlist.server.telemetry.recorder import UsageRecorder
from shortlist.server.telemetry.usage import Clock
from shortlist.server.visitors.tokens import TokenSigner
from shortlist.server.work.queue import TaskQueue

SHARED_BYTES = 20_000_000


class Site:
    """`clock` times requests for the operator's figures."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        *,
        scores: ScoreSource | None = None,
        clock: Clock = time.perf_counter,
    ) -> None:
        self.database = database
        self.settings = settings
        self.scores = scores or ScoreSource()
        self.clock = clock
        database.erase_deleted()  # In case the last run ended before it could.
        self.tokens = TokenSigner(database)
        self.queue = TaskQueue(database, tasks.QUEUE)
        self.source_queue = TaskQueue(database, "sources")
        self.held_polls = HeldPolls(database, settings.held_polls)
        self.recorder = UsageRecorder(database)
        self.shared_replies: LRUCache[Hashable, bytes] = LRUCache(
            SHARED_BYTES, getsizeof=lambda body: len(body) + 500
        )
        """Only the event loop may use it, since it has no lock."""

    def close(self) -> None:
        self.recorder.close()
        self.held_polls.close()
        self.queue.close()
        self.source_queue.close()
