"""A Huey queue that tells workers when there is work of one kind.

A task is only a call to work: a table says what the work is. So a task that is lost with a killed
worker, or doubled, does no harm.
"""

import logging
from collections.abc import Callable

from huey import Huey, PostgresHuey, SqliteHuey
from sqlalchemy import func, select

from shortlist.server.storage.database import MIGRATION_LOCK, Database
from shortlist.server.storage.failures import UNAVAILABLE

log = logging.getLogger(__name__)


class TaskQueue:
    """`work` is what a task does. Only a worker process needs to give it."""

    def __init__(
        self, database: Database, name: str, work: Callable[[], None] = lambda: None
    ) -> None:
        self.huey: Huey
        # Huey makes its tables if they are missing, which two processes must not do at once.
        with database.write() as connection:
            if database.postgres_url:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
                self.huey = PostgresHuey(name, results=False, dsn=database.libpq_url)
            else:
                file = database.folder / "queue.db"
                file.touch(mode=0o600)
                self.huey = SqliteHuey(name, results=False, filename=str(file), fsync=False)

        def do_work() -> None:
            work()

        self._task = self.huey.task()(do_work)

    def call_worker(self) -> None:
        try:
            # A few waiting calls wake every idle worker. More would only pile up while none runs.
            if self.huey.pending_count() < 16:
                self._task()
        except UNAVAILABLE as error:
            log.warning(
                "No worker could be called, so the work waits until one looks for it: %s", error
            )

    def close(self) -> None:
        self.huey.storage.close()
