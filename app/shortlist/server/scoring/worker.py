"""The process that computes scores and rankings, and otherwise prepares jobs.

Scores and rankings take turns, since people wait for both. It looks for them again after each job
that it prepares.
"""

import logging
import secrets
import threading
import time
from contextlib import closing

from huey.consumer import Consumer
from sqlalchemy import Connection

from shortlist.contract.scores import Score
from shortlist.server.matching.model import ModelUnavailable
from shortlist.server.ranking import store as rankings
from shortlist.server.scoring import store
from shortlist.server.scoring.preparer import Preparer
from shortlist.server.scoring.ranker import Ranker
from shortlist.server.scoring.scorer import Gone, Scorer
from shortlist.server.scoring.store import FAILED, Lease
from shortlist.server.storage.database import Database
from shortlist.server.storage.task_queue import TaskQueue

CHECK_EVERY = 2
TIDY_EVERY = 3600
SCORING_TURN = 0.5
# Huey's idle consumer would back off to 10 s, and the first score of a search would wait for it.
IDLE_DELAY = 0.03

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, database: Database, scorer: Scorer) -> None:
        self._database = database
        self._scorer = scorer
        self._preparer = Preparer(database, scorer)
        self._ranker = Ranker(database, scorer, self._preparer)
        self._name = secrets.token_hex(8)
        self._held: Lease | None = None
        self._is_ranking = False
        self._model_failed = False
        self._stopping = threading.Event()

    def run(self) -> None:
        """Take tasks until SIGTERM, and then finish the scores in hand."""
        self._model_is_ready()
        with closing(TaskQueue(self._database, "scores", self.work)) as queue:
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
        """Do all that anyone waits for. A model that will not load is tried only once."""
        self._model_failed = False
        while not self._stopping.is_set() and self._do_awaited():
            pass

    def work(self) -> None:
        """Drain, and then prepare the rest of the catalogue."""
        self.drain()
        with self._database.read() as connection:
            if not self._is_behind(connection):
                return
            self._preparer.catch_up(connection)
        while not self._stopping.is_set() and (self._do_awaited() or self._preparer.prepare_any()):
            pass

    def check_leases(self, queue: TaskQueue) -> None:
        """Keep this worker's lease alive, and queue again whatever another has let go."""
        if held := self._held:
            store.renew(self._database, held)
        elif self._is_ranking:
            rankings.renew(self._database, self._name)
        else:
            with self._database.read() as connection:
                awaited = store.has_work(connection) or rankings.has_work(connection)
                if awaited or self._is_behind(connection):
                    queue.call_worker()

    def _keep_checking(self, queue: TaskQueue) -> None:
        tidy_at = time.monotonic()
        while not self._stopping.wait(CHECK_EVERY):
            try:
                self.check_leases(queue)
                if time.monotonic() > tidy_at:
                    rankings.forget_old(self._database)
                    tidy_at += TIDY_EVERY
            except Exception as error:
                log.warning("The worker cannot reach the database just now: %s", error)

    def _is_behind(self, connection: Connection) -> bool:
        return self._scorer.is_loaded and self._preparer.is_behind(connection)

    def _do_awaited(self) -> bool:
        """Give a turn to the work that people wait for. Whether there was any."""
        with self._database.read() as connection:
            scores_wait, lists_wait = store.has_work(connection), rankings.has_work(connection)
        scored = scores_wait and self._compute_scores()
        ranked = lists_wait and self._rank()
        if scored or ranked:
            return True
        if not self._preparer.prepare_awaited():
            return False
        if self._preparer.has_finished_a_wait():
            rankings.hurry(self._database)
        return True

    def _compute_scores(self) -> bool:
        until, any_leased = time.monotonic() + SCORING_TURN, False
        while time.monotonic() < until and (held := store.lease(self._database, self._name)):
            self._held, any_leased = held, True
            try:
                ready = self._model_is_ready()
                outcomes = {
                    job: self._score(held, job) if ready else FAILED for job in held.attempts
                }
                with self._database.write() as connection:
                    store.settle(connection, held, outcomes)
            finally:
                self._held = None
        return any_leased

    def _rank(self) -> bool:
        if (request := rankings.lease(self._database, self._name)) is None:
            return False
        self._is_ranking = True
        try:
            if self._model_is_ready():
                self._ranker.work_on(request)
            else:
                self._ranker.fail(request)
        finally:
            self._is_ranking = False
        return True

    def _model_is_ready(self) -> bool:
        if self._model_failed:
            return False
        try:
            self._scorer.prepare()
        except ModelUnavailable as error:
            log.error("Scores will fail, because the match model cannot load. %s", error)
            self._model_failed = True
        return not self._model_failed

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
