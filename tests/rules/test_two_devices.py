"""Two devices change one application, undo, go offline and disagree about the time.

They run the real client against the real server. In every seeded schedule no typed date may be
lost, no press may move the job back from a stage that it had not seen, and both must end alike.
"""

import os
import random
from datetime import date, timedelta
from itertools import count

import pytest
from sqlalchemy import event

from fewer import Response
from fewer.testing import FakeBrowser, VirtualClock
from shortlist.browser.client import Client
from shortlist.rules.history import DATES, STAGES, History, progress
from shortlist.screens.state import VisitorState
from shortlist.server import delivery
from shortlist.server.catalogue import jobs
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.postings.posting import Posting
from shortlist.server.visitors import applications, reports
from shortlist.server.visitors.tokens import new_visitor_id

SCHEDULES = int(os.environ.get("SHORTLIST_SCHEDULES", 200))
SEED = int(os.environ.get("SHORTLIST_SEED", 1))
JOB = "cook"
NOW = 1_800_000_000_000
HOUR = 3_600_000
# How often a person takes each step.
STEPS = {"press": 6, "type": 4, "clear": 2, "undo": 2, "slip": 1}
STEPS |= {"read": 4, "switch_network": 3, "reload": 1, "wait": 4}


class Device:
    def __init__(self, world):
        self.world, self.chance = world, world.chance
        self.online = True
        clock = VirtualClock(NOW + self.chance.choice([0, 0, -HOUR, HOUR]))
        self.browser = FakeBrowser(self._send, clock=clock, seed=self.chance.getrandbits(64))
        self.host = None
        self.reload()

    @property
    def history(self):
        return self.client.state.application(JOB).history

    def shown(self):
        return {name: value for name, value in self.history.values.items() if value}

    def press(self):
        self.client.move(JOB, self.chance.choice([None, *STAGES]), str(self.world.today))

    def type(self):
        name, day = self.chance.choice(DATES), next(self.world.unused_days)
        self.client.set_date(JOB, name, day)
        report = self.client.outbox.waiting()[-1]
        self.world.typed[name].append((report["at"], report["id"], day))

    def clear(self):
        name = self.chance.choice(DATES)
        self.world.cleared.add(self.shown().get(name))
        self.client.set_date(JOB, name, None)

    def undo(self):
        if self.history.moves:
            self.client.choose("undo", JOB, entry=self.history.moves[-1])

    def slip(self):
        before, moves = self.shown(), len(self.history.moves)
        self.press()
        if len(self.history.moves) > moves:
            self.undo()
        assert self.shown() == before, "Undo did not restore everything"

    def read(self):
        if self.online:
            self.client.state.add_tracking(JOB, self.world.reply())

    def switch_network(self):
        self.online = not self.online
        self.host.emit("online" if self.online else "offline")

    def reload(self):
        if self.host:
            self.host.close()
        self.host = self.browser.open()
        session = {"id": self.world.visitor, "site": "s", "latest": 0, "delivery": delivery.DEFAULT}
        self.client = Client(self.host, VisitorState(session))
        self.client.recall_queued_votes()
        self.read()

    def wait(self):
        self.world.today += timedelta(self.chance.choice([0, 1]))
        self.world.advance(20)

    def _send(self, request):
        if not self.online:
            return Response(0)
        results = [self.world.apply(report) for report in request.body["reports"]]
        reply_is_lost = self.chance.random() < 0.1
        return Response(0) if reply_is_lost else Response(200, {"results": results})


class World:
    def __init__(self, database, seed):
        self.database = database
        self.chance = random.Random(seed)
        self.visitor = new_visitor_id()
        self.today = date(2027, 1, 1)
        self.unused_days = (str(date(2020, 1, 1) + timedelta(n)) for n in count())
        self.typed = {name: [] for name in DATES}
        self.cleared = set()  # The days that a person saw in a field, and then removed.
        self.stored = {}
        self.moved_back = False
        self.devices = [Device(self), Device(self)]

    def run(self):
        for step in self.chance.choices(list(STEPS), list(STEPS.values()), k=30):
            getattr(self.chance.choice(self.devices), step)()
            self.advance(0.5)
        for device in self.devices:
            if not device.online:
                device.switch_network()
        while any(device.client.outbox.waiting() for device in self.devices):
            self.advance(60)
        self.check()

    def advance(self, seconds):
        for device in self.chance.sample(self.devices, 2):
            device.browser.clock.advance(seconds)

    def apply(self, report):
        before = progress(self.stored.get("stage"))
        [result] = reports.apply(self.database, self.visitor, [report])
        assert result["status"] in ("stored", "duplicate"), result
        with self.database.read() as connection:
            chosen = applications.chosen(connection, self.visitor, [jobs.job(connection, JOB)])[
                JOB
            ]["choices"]
        self.stored = {name: each["value"] for name, each in chosen.items() if each["value"]}
        if report["kind"] == "move" and progress(report["data"]["was"]) < before:
            self.moved_back |= progress(self.stored.get("stage")) < before
        return result

    def reply(self):
        with self.database.read() as connection:
            entries = applications.chosen(connection, self.visitor, [jobs.job(connection, JOB)])[
                JOB
            ]["history"]
        return {"choices": {}, "history": entries}

    def check(self):
        for device in self.devices:
            device.read()
            assert device.shown() == self.stored, "the devices differ"
        assert not self.moved_back, "a device that was behind moved the job back"
        for name, typed in self.typed.items():
            if typed and max(typed)[2] not in self.cleared:
                assert self.stored.get(name) == max(typed)[2], "a typed date was lost"


@pytest.fixture
def simulate(database):
    if database.engine.dialect.name == "sqlite":
        event.listen(database.engine, "checkout", lambda c, *_: c.execute("PRAGMA synchronous=OFF"))
    import_postings(database, [(1, Posting(reference=JOB, title="Cook"))])

    def simulate():
        for number in range(SCHEDULES):
            World(database, f"{SEED} {number}").run()

    return simulate


@pytest.mark.timeout(max(180, SCHEDULES))
def test_no_schedule_loses_a_typed_date_or_leaves_the_devices_apart(simulate):
    simulate()


def test_the_simulation_fails_if_a_default_replaces_a_typed_date(simulate, monkeypatch):
    monkeypatch.setattr(History, "_type", History._set)
    with pytest.raises(AssertionError, match=r"^a typed date was lost"):
        simulate()


def test_the_simulation_fails_if_clearing_a_date_clears_any(simulate, monkeypatch):
    def set_date(client, job, name, day):
        client.choose("date", job, name=name, on=day)

    monkeypatch.setattr(Client, "set_date", set_date)
    with pytest.raises(AssertionError, match=r"^a typed date was lost"):
        simulate()


def test_the_simulation_fails_if_the_latest_press_simply_wins(simulate, monkeypatch):
    move = History._move
    monkeypatch.setattr(History, "_move", lambda h, e, data: move(h, e, data | {"was": "rejected"}))
    with pytest.raises(AssertionError, match=r"^a device that was behind"):
        simulate()


def test_the_simulation_fails_if_a_device_ignores_what_it_reads(simulate, monkeypatch):
    monkeypatch.setattr(VisitorState, "add_tracking", lambda state, job, reply: None)
    with pytest.raises(AssertionError, match=r"^the devices differ"):
        simulate()


def test_the_simulation_fails_if_undo_is_a_press_on_the_last_stage(simulate, monkeypatch):
    def undo(device):
        if device.history.moves:
            was = device.history.entries[device.history.moves[-1]]["data"]["was"]
            device.client.move(JOB, was, str(device.world.today))

    monkeypatch.setattr(Device, "undo", undo)
    with pytest.raises(AssertionError, match=r"^Undo did not restore"):
        simulate()
