"""The process that computes scores."""

import logging
import secrets
import threading
from contextlib import closing

from huey.consumer import Consumer

from shortlist.contract.scores import Score
from shortlist.server.matching.model import ModelUnavailable
from shortlist.server.scoring import store
from shortlist.server.scoring.scorer import Gone, Scorer
from shortlist.server.scoring.store import FAILED, Lease
from shortlist.server.storage.database import Database
from shortlist.server.storage.task_queue import TaskQueue

CHECK_EVERY = 2
# Huey's idle consumer would back off to 10 s, and the first score of a search would wait for it.
IDLE_DELAY = 0.03

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, database: Database, scorer: Scorer) -> None:
        self._database = database
        self._scorer = scorer
        self._name = secrets.token_hex(8)
        self._held: Lease | None = None
        self._stopping = threading.Event()

    def run(self) -> None:
        """Take tasks until SIGTERM, and then finish the scores in hand."""
        self._model_is_ready()
        with closing(TaskQueue(self._database, "scores", self.drain)) as queue:
            consumer = Consumer(
                queue.huey,
                periodic=False,
                initial_delay=IDLE_DELAY,
                max_delay=IDLE_DELAY,
                graceful_signal="TERM",
            )
            self._stopping = consumer.stop_flag
            threading.Thread(target=self._keep_checking, args=[queue], daemon=True).start()
            consumer.run()

    def drain(self) -> None:
        """Compute scores until none is waiting. A model that will not load is tried only once."""
        ready = True
        while not self._stopping.is_set() and (held := store.lease(self._database, self._name)):
            self._held = held
            try:
                ready = ready and self._model_is_ready()
                outcomes = {
                    job: self._score(held, job) if ready else FAILED for job in held.attempts
                }
                with self._database.write() as connection:
                    store.settle(connection, held, outcomes)
            finally:
                self._held = None

    def check_leases(self, queue: TaskQueue) -> None:
        """Keep this worker's lease alive, and queue again whatever another has let go."""
        if held := self._held:
            store.renew(self._database, held)
            return
        with self._database.read() as connection:
            if store.has_work(connection):
                queue.call_worker()

    def _keep_checking(self, queue: TaskQueue) -> None:
        while not self._stopping.wait(CHECK_EVERY):
            try:
                self.check_leases(queue)
            except Exception as error:
                log.warning("The worker cannot reach the database just now: %s", error)

    def _model_is_ready(self) -> bool:
        try:
            self._scorer.prepare()
        except ModelUnavailable as error:
            log.error("Scores will fail, because the match model cannot load. %s", error)
            return False
        return True

    def _score(self, held: Lease, job: str) -> Score:
        if held.attempts[job] > store.MAX_ATTEMPTS:
            log.error("Giving up on job %s: %d workers never finished it.", job, store.MAX_ATTEMPTS)
            return FAILED
        try:
            return self._scorer.score(held.resume_key, job)
        except Gone:
            return FAILED
        except Exception:
            log.exception("Job %s could not be scored.", job)
            return FAILED
