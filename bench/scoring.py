"""Stand-ins for the worker. They settle scores in the real table, without the match model."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import update

from shortlist.server.scoring import store
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import scores

WORKER = "bench"
TITLE = {"text": "A job", "met": False, "line": None}
READY = {
    "state": "ready",
    "score": 50,
    "blockers": [],
    "reason": "A fair match.",
    "breakdown": {"title": TITLE, "requirements": [], "parts": [], "thin": False},
}


def settle(database: Database, resume_key: str, jobs: Sequence[str]) -> float:
    """Settle these, whoever's turn it is. Returns the time just before they were committed."""
    theirs = (scores.c.resume_key == resume_key) & scores.c.job.in_(jobs)
    lease = store.Lease(WORKER, resume_key, dict.fromkeys(jobs, 1))
    with database.write() as connection:
        if connection.execute(update(scores).where(theirs).values(worker=WORKER)).rowcount < len(
            jobs
        ):
            raise RuntimeError("A score was due before anyone had asked for it.")
        store.settle(connection, lease, dict.fromkeys(jobs, READY))
        return time.monotonic()


@contextmanager
def instant_worker(database: Database) -> Iterator[None]:
    """Settle every score as soon as it is asked for."""
    stopping = threading.Event()

    def work() -> None:
        while not stopping.wait(0.05):
            while lease := store.lease(database, WORKER):
                with database.write() as connection:
                    store.settle(connection, lease, dict.fromkeys(lease.attempts, READY))

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
