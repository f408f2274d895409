"""What one server process has, for as long as it runs."""

from shortlist.server.ops.meter import Meter
from shortlist.server.scoring.queue import ScoreQueue
from shortlist.server.scoring.waiting import WaitingRoom
from shortlist.server.settings import Settings
from shortlist.server.storage.database import Database
from shortlist.server.visitors.passes import Passes


class Site:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        database.erase_deleted()  # In case the last run ended before it could.
        self.passes = Passes(database)
        self.queue = ScoreQueue(database)
        self.waiting_room = WaitingRoom(database, settings.held_polls)
        self.meter = Meter(database)

    def close(self) -> None:
        self.meter.close()
        self.waiting_room.close()
        self.queue.close()
