"""A browser that two visitors share, a bad network and the server, in virtual time.

The tabs run the real `Client`, and the server is the real `reports.apply` on a real database. A
schedule is a list of calls to `World`'s steps; `settle` and `check` then judge the outcome.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from fewer import Response
from fewer.testing import FakeBrowser, Tab
from shortlist.browser.client import Client
from shortlist.rules.notes import Note
from shortlist.screens.state import VisitorState
from shortlist.server import delivery
from shortlist.server.catalogue.jobs import jobs_by_id
from shortlist.server.visitors import applications, history, notes, reports
from shortlist.server.visitors.tokens import new_visitor_id
from tests.fewer.simulation.edits import Edits

JOBS = ["sample-001", "sample-002"]
NO_SUCH_JOB = "withdrawn"
MOST_TABS = 4
REACTION = 0.01  # The least time between two things that a person does.

# What can come back without the server having seen the request.
REFUSALS = {
    "dropped": Response(0),
    "503": Response(503),
    "429": Response(429, None, {"Retry-After": "20"}),
    "portal": Response(200),
}
# What a batch of reads and reports may meet, though the reports alone would be taken.
BATCH_REFUSALS = {"batch too large": Response(413), "batch malformed": Response(400)}
FATES = ["answered", "reply lost", "cookie lost", *REFUSALS, *BATCH_REFUSALS]


@dataclass
class Made:
    """A report, and what the world knows of it that the client may not."""

    report: dict
    tab: Tab
    durable: bool
    # Other tabs' `at` can be learnt only from storage, and matters only if the clock went back.
    blind: bool

    @property
    def row(self):
        kind, data = self.report["kind"], self.report["data"]
        value = data.get("stage") or data.get("choice")
        return kind, data["job"], value, self.report["at"]


def _texts(made):
    return [each.report["data"]["text"] for each in made if each.report["kind"] == "note"]


class WatchedClient(Client):
    def __init__(self, world, tab, session):
        self.world, self.tab = world, tab
        self.fields = {}
        super().__init__(tab, VisitorState(session))
        self.outbox.capacity = world.capacity or self.outbox.capacity
        add = self.outbox.add
        self.outbox.add = lambda *args, **options: world.record(add(*args, **options), tab)

    def _report_dropped(self, report, reason):
        self.world.dropped[report["id"]] = reason
        super()._report_dropped(report, reason)


class World:
    def __init__(self, database, seed, capacity, indexeddb):
        self.database = database
        self.capacity = capacity
        self.visitor, self.other_visitor = new_visitor_id(), new_visitor_id()
        self.stranger = new_visitor_id()
        self.browser = FakeBrowser(self._leave, seed=seed)
        self.browser.latency = 0.05
        self.browser.broken = self._always_broken = set() if indexeddb else {"mirror"}
        self.weather = "answered"
        self.clients = []
        self.made = []
        self.edits = Edits()
        self.dropped = {}
        self._in_transit = []
        self._on_disk = {}, 0  # localStorage, and how many reports had been made by then.
        self._storage_failed = self._clock_went_back = False
        self._storage_threw = self._switched = False
        self.open()

    # What the visitor does. `tab` picks one of the open tabs, and wakes it.

    def open(self):
        if len(self.clients) == MOST_TABS:
            self.close(0)
        latest = self._latest()
        session = {"id": self.visitor, "site": "s", "latest": latest, "delivery": delivery.DEFAULT}
        self.clients.append(WatchedClient(self, self.browser.open(), session))
        self.wait(REACTION)

    def switch_visitor(self, tab, in_a_new_tab):
        """The other visitor signs in. The cookie is theirs in every tab, old ones included."""
        if in_a_new_tab and len(self.clients) == MOST_TABS:
            self.close(0)
        client = self._use(tab)
        self.visitor, self.other_visitor = self.other_visitor, self.visitor
        self._switched = True
        if in_a_new_tab:
            self.open()
        else:
            self._sign_in(client)

    def vote(self, tab, job, choice):
        self._use(tab).vote(job, choice)

    def set_stage(self, tab, job, stage):
        day = date(2026, 1, 1) + timedelta(len(self.made))
        self._use(tab).choose("stage", job, stage=stage, on=str(day))

    def type_note(self, tab, job, deleting, redrawn):
        """Unless it has been `redrawn`, the field still holds what was last typed in it."""
        client = self._use(tab)
        note = client.state.application(job).note
        fresh = redrawn or job not in client.fields
        shown, seen = (note.text(), note.seen()) if fresh else client.fields[job]
        client.fields[job] = self.edits.edit(shown, deleting), seen
        client.notes.save(job, *client.fields[job])

    def read_note(self, tab, job):
        """As opening a job's page does."""
        client = self._use(tab)
        client.recall_queued_votes()
        with self.database.read() as connection:
            note = notes.notes_on(connection, client.outbox.owner, [job])[job]
        client.state.add_tracking(job, {"choices": {}, "note": note.versions()})

    def view(self, tab, job, online):
        self._use(tab).view({"id": job, "online": online})

    def navigate(self, tab):
        client = self._use(tab)
        client.batcher.get("/api/search")
        client.screen_changed()

    def notify(self, tab, event):
        self._use(tab).tab.emit(event)

    def close(self, tab):
        client = self._use(tab)
        client.tab.close()
        self.clients.remove(client)

    def suspend(self, tab):
        self._use(tab).tab.suspend()

    def wait(self, seconds):
        self.browser.clock.advance(seconds)

    # What goes wrong.

    def freeze(self, tab):
        if self.clients:
            self.clients[tab % len(self.clients)].tab.freeze()

    def crash(self, tab):
        if self.clients:
            self.clients.pop(tab % len(self.clients)).tab.crash()

    def write_to_disk(self):
        self._on_disk = dict(self.browser.stored), len(self.made)

    def kill(self):
        """localStorage goes back to what was on disk, so what was removed since then returns."""
        stored, count = self._on_disk
        self.browser.kill()
        self.browser.stored.update(stored)
        self.clients.clear()
        if "mirror" in self.browser.broken:
            self._storage_failed = True
            for made in self.made[count:]:
                made.durable = False

    def break_storage(self, operations):
        self.browser.broken = self._always_broken | set(operations)
        self._storage_failed |= bool(operations)
        self._storage_threw |= bool(operations)

    def step_clock(self, seconds):
        self.browser.clock.step(seconds)
        self._clock_went_back |= seconds < 0

    def set_weather(self, fate):
        """What becomes of requests from now on. Those `delayed` wait for `arrive`."""
        self.weather = fate

    def arrive(self, which, fate):
        """Any delayed request meets its fate, even one whose tab has given up or gone."""
        if self._in_transit:
            exchange, cookie = self._in_transit.pop(which % len(self._in_transit))
            exchange.respond(self._meet(fate, exchange.request, cookie))

    # The verdict.

    def settle(self):
        """All is well again: the open tabs finish, and then each visitor comes once more."""
        self.break_storage(())
        self.set_weather("answered")
        for tab in range(len(self.clients)):
            self._use(tab)
        self.wait(180)
        self.wait(60)  # Clearing tombstones may only now have found a report that a tab had missed.
        theirs = [c.outbox for c in self.clients if c.outbox.owner == self.visitor]
        if not (self._switched and self._storage_threw):
            assert not any(outbox.waiting() for outbox in theirs), "an open tab is stuck"
        for _ in range(2 if self._switched else 0):
            self.visitor, self.other_visitor = self.other_visitor, self.visitor
            for client in self.clients:
                self._sign_in(client)
            self.wait(180)
            self.open()
            self.wait(180)
        self.open()
        self.wait(180)
        while self._in_transit:
            self.arrive(-1, "answered")

    def check(self):
        for visitor in (self.visitor, self.other_visitor):
            self._check_visitor(visitor, [m for m in self.made if m.report["owner"] == visitor])
        with self.database.read() as connection:
            assert not history.export(connection, self.stranger), "credited to a stranger"
        left = [key for key in [*self.browser.stored, *self.browser.mirrored] if ":report:" in key]
        assert not left, "left in storage"
        assert not any(client.unsaved for client in self.clients), "still shown as unsaved"

    def _check_visitor(self, visitor, theirs):
        with self.database.read() as connection:
            rows = history.export(connection, visitor)
            chosen = applications.chosen(connection, visitor, jobs_by_id(connection, JOBS).values())
            standing = {job: each["choices"] for job, each in chosen.items()}
            noted = notes.notes_on(connection, visitor, JOBS)
        counted = Counter((row["kind"], row["job"], row["value"], row["at"]) for row in rows)
        assert counted <= Counter(made.row for made in theirs), "counted twice"

        applied = {row["id"] for row in rows}
        for made in theirs:
            if reason := self.dropped.get(made.report["id"]):
                full = self.capacity and reason == "outbox full"
                assert full or made.report["data"]["job"] == NO_SUCH_JOB, "dropped for no cause"
            elif made.durable or made.tab in self.browser.tabs:
                assert made.report["id"] in applied or self._was_replaced(made, theirs), "lost"

        for job in JOBS:
            stored = [m for m in theirs if m.row[1] == job and m.report["id"] in applied]
            self.edits.check(_texts(stored), noted[job].text())
            for kind in ("vote", "stage"):
                rivals = [m for m in stored if m.row[0] == kind]
                if rivals and not self._could_not_know(rivals[-1], rivals):
                    value, at = rivals[-1].row[2:]
                    assert standing[job][kind] == {"value": value, "at": at}, "an old choice won"
                    if kind == "stage" and value:
                        day = rivals[-1].report["data"]["on"]
                        assert standing[job][value + "_on"]["value"] == day, "an old day won"

    def _was_replaced(self, made, theirs):
        return any(self.edits.is_behind(text, _texts(theirs)) for text in _texts([made]))

    def record(self, report, tab):
        durable = not self.browser.broken >= {"set", "mirror"}
        self.made.append(Made(report, tab, durable, self._storage_failed and self._clock_went_back))
        return report

    def _could_not_know(self, last, rivals):
        return last.blind and any(rival.tab is not last.tab for rival in rivals)

    def _use(self, tab):
        if not self.clients:
            self.open()
        client = self.clients[tab % len(self.clients)]
        if client.tab.suspended:
            client.tab.resume()
        client.tab.thaw()
        self.wait(REACTION)
        return client

    def _latest(self):
        with self.database.read() as connection:
            return history.latest(connection, self.visitor)

    def _sign_in(self, client):
        client.state.session["latest"] = self._latest()
        if client.outbox.owner != self.visitor:  # A real page would start afresh.
            client.fields.clear()
            for application in map(client.state.application, JOBS):
                application.note, application.writer = Note(), ""
        client.outbox.owner = self.visitor

    def _leave(self, request):
        parts = (
            request.body["requests"] if request.url == "/api/batch" else [{"body": request.body}]
        )
        owners = {r["owner"] for part in parts for r in (part.get("body") or {}).get("reports", [])}
        # Only through storage can a tab learn of a sign-in in another.
        assert owners <= {self.visitor} or self._storage_threw, "sent as the wrong visitor"
        return self._meet(self.weather, request, self.visitor)

    def _meet(self, fate, request, cookie):
        if fate == "delayed":
            self._in_transit.append((self.browser.exchanges[-1], cookie))
            return None
        if fate in REFUSALS:
            return REFUSALS[fate]
        if fate in BATCH_REFUSALS and request.url == "/api/batch":
            return BATCH_REFUSALS[fate]
        sender = self.stranger if fate == "cookie lost" else cookie
        body = self._answer(sender, request.url, request.body)
        return Response(0) if fate == "reply lost" else Response(200, body)

    def _answer(self, sender, url, body):
        if url == "/api/reports":
            return {"results": reports.apply(self.database, sender, body["reports"])}
        if url == "/api/batch":
            responses = [
                {
                    "id": p["id"],
                    "status": 200,
                    "body": self._answer(sender, p["url"], p.get("body")),
                }
                for p in body["requests"]
            ]
            return {"responses": responses}
        return {}
