"""Adds up usage in memory, and adds that to the database every few seconds."""

import logging
import threading
import time
from collections import defaultdict

from sqlalchemy.exc import SQLAlchemyError

from shortlist.server.storage.database import Database
from shortlist.server.telemetry import experiments, figures
from shortlist.server.telemetry.audience import Audience, audience_of
from shortlist.server.telemetry.experiments import Activity
from shortlist.server.telemetry.figures import Key, Total, bucket
from shortlist.server.telemetry.usage import BATCH, Usage

SAVE_EVERY = 3
# Between two saves. Only a database that stays out of reach lets this many gather.
MAX_VISITORS = 50_000
REPORTS = "POST /api/reports"

log = logging.getLogger(__name__)


class UsageRecorder:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._totals: dict[Key, Total] = defaultdict(Total)
        self._activities: dict[str, Activity] = defaultdict(Activity)
        self._counting = threading.Lock()
        self._saving = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_saving, name="recorder", daemon=True)
        self._thread.start()

    def record(self, visitor_id: str, usage: Usage) -> None:
        with self._counting:
            self._count(audience_of(visitor_id), usage)
            has_room = visitor_id in self._activities or len(self._activities) < MAX_VISITORS
            if usage.has_cookie and has_room:
                _credit(self._activities[visitor_id], usage)

    def save(self) -> None:
        """What cannot be saved now is kept for the next time."""
        with self._saving:
            with self._counting:
                totals, self._totals = self._totals, defaultdict(Total)
                activities, self._activities = self._activities, defaultdict(Activity)
            if not totals:
                return
            try:
                with self._database.write() as connection:
                    figures.add(connection, totals)
                    experiments.add(connection, activities, time.time())
            except SQLAlchemyError as error:
                log.warning("Figures cannot be saved just now: %s", error)
                self._put_back(totals, activities)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self.save()

    def _keep_saving(self) -> None:
        while not self._closed.wait(SAVE_EVERY):
            self.save()

    def _count(self, audience: Audience, usage: Usage) -> None:
        totals, own_seconds = self._totals, usage.seconds
        how = "batched" if usage.endpoint == BATCH else "first screen"
        for endpoint, seconds in usage.parts:
            totals[audience, "calls", endpoint, how].add(seconds)
            own_seconds -= seconds
        totals[audience, "calls", usage.endpoint, "single"].add(own_seconds)
        if usage.poll:
            totals[audience, "polls", usage.poll, ""].add()
        elif usage.endpoint == BATCH:
            if usage.parts:
                totals[audience, "batches", "", str(len(usage.parts))].add(usage.seconds)
        elif " /api/" in usage.endpoint:
            totals[audience, "batches", "", "1"].add(usage.seconds)
        for status in usage.statuses:
            totals[audience, "reports", "", status].add()
        for kind, delay in usage.delays:
            totals[audience, "delays", kind, bucket(delay)].add(delay)

    def _put_back(self, totals: dict[Key, Total], activities: dict[str, Activity]) -> None:
        with self._counting:
            for key, total in totals.items():
                self._totals[key].add(total.seconds, total.events)
            for visitor_id, activity in self._activities.items():
                if visitor_id in activities or len(activities) < MAX_VISITORS:
                    activities[visitor_id].absorb(activity)
            self._activities = activities


def _credit(activity: Activity, usage: Usage) -> None:
    activity.seconds += usage.seconds
    if usage.endpoint == REPORTS:
        activity.report_requests += 1
        activity.report_seconds += usage.seconds
    elif usage.statuses:
        activity.report_seconds += sum(time for part, time in usage.parts if part == REPORTS)
    for kind, _ in usage.delays:
        activity.reports += 1
        activity.votes += kind == "vote"
        activity.views += kind == "view"
