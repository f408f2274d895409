"""Short messages from any process to every other, delivered when their transaction commits.

PostgreSQL has LISTEN/NOTIFY. On SQLite they are rows, which a listener watches only for as long
as someone wants them. A message can be missed or be old, so treat it as a hint.
"""

import logging
import threading
from collections.abc import Callable

import psycopg
from sqlalchemy import Connection, bindparam, delete, func, insert, select

from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import announcements

CHANNEL = "shortlist"
KEPT = 1000
WATCH_EVERY = 0.02

_SINCE = (
    select(announcements)
    .where(announcements.c.number > bindparam("seen"))
    .order_by(announcements.c.number)
)

log = logging.getLogger(__name__)


def announce(connection: Connection, message: str) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_notify(CHANNEL, message)))
        return
    added = insert(announcements).values(message=message).returning(announcements.c.number)
    number = connection.execute(added).scalar_one()
    connection.execute(delete(announcements).where(announcements.c.number <= number - KEPT))


def retract(connection: Connection, subject: str) -> None:
    """Delete the stored messages that start with `subject`."""
    about = announcements.c.message.startswith(subject, autoescape=True)
    connection.execute(delete(announcements).where(about))


class Listener:
    """Calls `on_message` from a thread of its own, at least while `wanted` is set."""

    def __init__(self, database: Database, on_message: Callable[[str], None]) -> None:
        self.wanted = threading.Event()
        self._database = database
        self._on_message = on_message
        self._closed = threading.Event()
        with database.read() as connection:
            self._seen: int = connection.scalar(select(func.max(announcements.c.number))) or 0
        self._thread = threading.Thread(target=self._run, name="announcements", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self.wanted.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                if self._database.postgres_url:
                    self._listen()
                else:
                    self._watch()
            except Exception as error:
                log.warning("Announcements cannot be heard just now: %s", error)
                self._closed.wait(1)

    def _listen(self) -> None:
        with psycopg.connect(self._database.libpq_url, autocommit=True) as connection:
            connection.execute(f"LISTEN {CHANNEL}")
            while not self._closed.is_set():
                for notice in connection.notifies(timeout=0.2):
                    self._on_message(notice.payload)

    def _watch(self) -> None:
        self.wanted.wait()
        if self._closed.wait(WATCH_EVERY):
            return
        with self._database.read() as connection:
            rows = connection.execute(_SINCE, {"seen": self._seen}).all()
        for row in rows:
            self._seen = row.number
            self._on_message(row.message)
