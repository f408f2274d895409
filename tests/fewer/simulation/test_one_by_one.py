"""Any schedule of faults against a REST API: order holds, and only a replaced edit goes unsent."""

import pytest
from hypothesis import strategies as st

from fewer import Lane, Outbox, Request, Response
from fewer.outbox.ordered import OrderedSender
from fewer.outbox.store import ReportStore
from fewer.testing import FakeBrowser
from tests.fewer.simulation.schedules import SCHEDULES, run_schedules, step

MOST_TABS = 3
FAILURES = {
    "dropped": Response(0),
    "503": Response(503),
    "429": Response(429, None, {"Retry-After": "20"}),
    "401": Response(401),
    "login page": Response(200, redirected=True),
}
FATES = ["answered", "reply lost", *FAILURES]

tabs = st.integers(0, MOST_TABS - 1)
keys = st.sampled_from([None, "a", "b"])
uses = st.one_of(
    step("edit", tabs, keys, st.sampled_from(["PUT", "POST"]), st.just(True)),
    step("edit", tabs, keys, st.just("PUT"), st.booleans()),
    step("flush", tabs),
    step("open"),
    step("wait", st.sampled_from([0.1, 1, 6, 45])),
)
faults = st.one_of(
    step("end", tabs, st.sampled_from(["close", "crash"])),
    step("pause", tabs, st.sampled_from(["freeze", "suspend"])),
    step("notify_all", st.sampled_from(["hidden", "visible", "online"])),
    step("write_to_disk"),
    step("kill"),
    step("switch_owner", tabs),
    step("step_clock", st.sampled_from([-30, 30, 86_400])),
    step("set_weather", st.sampled_from(FATES)),
    step("set_weather", st.sampled_from(["answered", "slow"])),
    step("answer", st.sampled_from(FATES)),
)
schedules = st.lists(st.tuples(uses, uses, faults), min_size=4, max_size=20)
worlds = st.fixed_dictionaries({"seed": st.integers(0, 255)})


class World:
    """A browser, and a server that ignores `Idempotency-Key`. Edits are numbered as made."""

    def __init__(self, seed):
        self.browser = FakeBrowser(self._leave, latency=0.05, seed=seed)
        self.wait = self.browser.clock.advance
        self.step_clock = self.browser.clock.step
        self.owner, self.other_owner = "ann", "bob"
        self.weather = "answered"
        self.outboxes = {}
        self.made = []
        self.replaced, self.dropped, self.applied = set(), set(), set()
        self.last_sent = {"ann": -1, "bob": -1}
        self._slow = []
        self._write_every_so_often()
        self._left_at = {}

    def open(self):
        if len(self.browser.tabs) == MOST_TABS:
            self.end(0, "close")
        tab = self.browser.open()
        tab.on("leave", lambda: self._left_at.update({tab: tab.clock.now()}))
        self.outboxes[tab] = Outbox(
            tab,
            lambda report: Request(report["kind"], "/notes", report["data"]),
            name="notes",
            owner=self.owner,
            lanes=[Lane("edits", size=3)],
            one_by_one=True,
            on_drop=lambda report, reason: self.dropped.add(report["data"]["number"]),
        )
        self.wait(0.01)

    def edit(self, tab, key, method, valid):
        outbox = self.outboxes[self._use(tab)]
        edit = {"number": len(self.made), "owner": outbox.owner, "key": key, "valid": valid}
        if key:
            same = [e for e in self.made if (e["owner"], e["key"]) == (outbox.owner, key)]
            self.replaced |= {each["number"] for each in same}
        self.made.append(edit)
        edit["id"] = outbox.add(method, edit, key=key)["id"]

    def flush(self, tab):
        self.outboxes[self._use(tab)].flush()

    def end(self, tab, how):
        getattr(self._use(tab), how)()

    pause = end

    def notify_all(self, event):
        for tab in self.browser.tabs:
            tab.run(lambda tab=tab: tab.emit(event))

    def write_to_disk(self):
        self._on_disk = dict(self.browser.stored)

    def kill(self):
        self.browser.kill()
        self.browser.stored.update(self._on_disk)

    def switch_owner(self, tab):
        outbox = self.outboxes[self._use(tab)]
        self.owner, self.other_owner = self.other_owner, self.owner
        outbox.owner = self.owner

    def set_weather(self, fate):
        """What becomes of requests from now on. Those that are `slow` wait for `answer`."""
        self.weather = fate

    def answer(self, fate):
        if self._slow:
            exchange = self._slow.pop(0)
            exchange.respond(self._meet(fate, exchange.request.body))

    def settle(self):
        self.weather = "answered"
        for tab in range(MOST_TABS):
            self._use(tab)
        for _ in range(2):
            self.wait(180)
            theirs = [self.outboxes[tab] for tab in self.browser.tabs]
            assert not any(o.waiting() for o in theirs if o.owner == self.owner), "stuck"
            self.owner, self.other_owner = self.other_owner, self.owner
            self.open()
        self.wait(180)

    def check(self):
        for edit in self.made:
            settled = self.applied if edit["valid"] else self.dropped
            assert edit["number"] in settled | self.replaced, "lost"
        assert not any(self.made[number]["valid"] for number in self.dropped), "dropped"
        assert not [key for key in self.browser.stored | self.browser.mirrored if ":report:" in key]

    def _write_every_so_often(self):
        """The longest that Chromium has been seen to keep localStorage off the disk."""
        self.write_to_disk()
        self.browser.clock.call_later(65, self._write_every_so_often)

    def _use(self, index):
        if not self.browser.tabs:
            self.open()
        tab = self.browser.tabs[index % len(self.browser.tabs)]
        if tab.suspended:
            tab.resume()
        tab.thaw()
        self.wait(0.01)
        return tab

    def _leave(self, request):
        edit, earlier = request.body, self.browser.exchanges[:-1]
        number = edit["number"]
        assert edit["owner"] == self.owner, "sent as the wrong owner"
        assert number >= self.last_sent[self.owner], "out of order"
        self.last_sent[self.owner] = number
        assert request.headers["Idempotency-Key"] == self.made[number].get("id", "")
        waiting = [each for each in earlier if not (each.answered or each.aborted)]
        assert not [each for each in waiting if self._is_awaited(each)], "two at once"
        if self.weather == "slow":
            self._slow.append(self.browser.exchanges[-1])
            return None
        return self._meet(self.weather, edit)

    def _is_awaited(self, exchange):
        """A page that has been left may never hear its answer, so another must take its place."""
        left_at = self._left_at.get(exchange.tab, -1)
        return exchange.tab in self.browser.tabs and left_at < exchange.time

    def _meet(self, fate, edit):
        if fate in FAILURES:
            return FAILURES[fate]
        if edit["valid"]:
            self.applied.add(edit["number"])
        return Response(0 if fate == "reply lost" else 200 if edit["valid"] else 400)


@pytest.mark.timeout(max(180, SCHEDULES))
def test_in_any_schedule_edits_go_in_order_and_only_a_replaced_one_goes_unsent():
    assert run_schedules(World, worlds, schedules) == SCHEDULES


def test_the_simulation_fails_if_a_kill_can_bring_an_edit_back(monkeypatch):
    monkeypatch.setattr(ReportStore, "_write_tombstone", lambda store, key: None)
    with pytest.raises(AssertionError, match=r"^out of order"):
        run_schedules(World, worlds, schedules, shrink=False)


def test_the_simulation_fails_if_each_tab_sends_only_its_own(monkeypatch):
    monkeypatch.setattr(OrderedSender, "_oldest", lambda sender: next(iter(sender._due.values())))
    with pytest.raises(AssertionError, match=r"^(out of order|two at once)"):
        run_schedules(World, worlds, schedules, shrink=False)
