"""What one server process has, for as long as it runs."""

from shortlist.server.scoring.held_polls import HeldPolls
from shortlist.server.scoring.queue import ScoreQueue
from shortlist.server.settings import Settings
from shortlist.server.storage.database import Database
from shortlist.server.telemetry.meter import Meter
from shortlist.server.visitors.tokens import TokenSigner


class Site:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        database.erase_deleted()  # In case the last run ended before it could.
        self.tokens = TokenSigner(database)
        self.queue = ScoreQueue(database)
        self.held_polls = HeldPolls(database, settings.held_polls)
        self.meter = Meter(database)

    def close(self) -> None:
        self.meter.close()
        self.held_polls.close()
        self.queue.close()
