"""One backoff, for every tab."""

from email.utils import formatdate
from itertools import pairwise

import pytest

from fewer import Response
from tests.fewer.outboxes import Rig, accept, add, silent, too_many, unavailable


def failing(rig, jitter=1.0):
    """An outbox whose first request has just been answered."""
    outbox = rig.outbox()
    outbox.tab.random = lambda: jitter
    outbox.add("vote", "first")
    outbox.flush()
    rig.wait(0)
    return outbox


def gaps(times):
    return [round(later - earlier, 3) for earlier, later in pairwise(times)]


@pytest.mark.parametrize("jitter", [1, 0.25])
def test_a_retry_waits_a_random_part_of_a_time_that_doubles_up_to_a_minute(jitter):
    failing(rig := Rig(unavailable), jitter)
    rig.wait(250)
    assert gaps(rig.times)[:7] == [jitter * most for most in (2, 4, 8, 16, 32, 60, 60)]


def test_a_success_starts_the_doubling_afresh():
    outbox = failing(rig := Rig(unavailable))
    rig.wait(20)
    rig.server = accept
    rig.wait(60)
    rig.server, rig.exchanges = unavailable, []
    add(outbox, "vote", *"abcd")
    rig.wait(7)
    assert gaps(rig.times) == [2, 4]


@pytest.mark.parametrize("event", ["leave", "online", "resume"])
def test_leaving_coming_online_and_coming_back_each_get_one_try(event):
    outbox = failing(rig := Rig(unavailable))
    outbox.tab.emit(event)
    rig.wait(1)
    assert rig.times == [0, 0]


def test_a_page_load_gets_one_try():
    failing(rig := Rig(unavailable)).tab.crash()
    rig.outbox()
    assert rig.times == [0, 0]


def test_other_tabs_wait_for_the_same_backoff():
    rig = Rig(unavailable)
    other = rig.outbox()
    failing(rig)
    rig.wait(15)  # The next try is due at 30 s.
    before = len(rig.times)
    add(other, "vote", *"abcd")
    other.tab.emit("hidden")
    rig.wait(14.9)
    assert len(rig.times) == before


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("value", ["20", formatdate(1_800_000_020, usegmt=True)])
def test_nothing_in_any_tab_cuts_retry_after_short(status, value):
    rig = Rig(lambda request: Response(status, None, {"Retry-After": value}))
    tabs = [rig.outbox(), failing(rig)]
    rig.server = accept
    for second in range(19):
        tabs[second % 2].add("vote", second)
        for event in ("online", "hidden", "visible"):
            tabs[second % 2].tab.emit(event)
        assert tabs[0].take_waiting() is None
        passing = rig.outbox()
        passing.tab.close()
        rig.wait(1)
    rig.wait(0.99)
    assert rig.times == [0]
    rig.wait(4)
    assert (len(rig.sent), rig.kept) == (21, set())


def test_a_late_success_does_not_lift_retry_after():
    rig = Rig(silent)
    outbox = rig.outbox()
    add(outbox, "vote", *range(8))
    first, second = rig.exchanges
    second.respond(too_many(20)(second.request))
    first.respond(accept(first.request))
    rig.wait(19.9)
    assert rig.times == [0, 0]


@pytest.mark.parametrize("step", [-3600, 3600])
def test_a_step_of_the_clock_neither_shortens_nor_lengthens_a_tabs_wait(step):
    failing(rig := Rig(too_many(20)), jitter=0)
    rig.clock.step(step)
    rig.wait(21)
    assert rig.times == [0, 20]


def test_a_new_tab_does_not_wait_for_the_hour_that_the_clock_went_back():
    failing(rig := Rig(too_many(20)), jitter=0).tab.crash()
    rig.server = accept
    rig.clock.step(-3600)
    rig.outbox()
    rig.wait(22)
    assert rig.kept == set()


def test_retry_after_is_obeyed_without_storage():
    rig = Rig(too_many(20))
    rig.broken = {"get", "set", "remove", "keys"}
    outbox = failing(rig)
    for second in range(20):
        outbox.add("vote", second)
        rig.wait(1)
    assert rig.times == [0]


@pytest.mark.parametrize("name", ["backoff", "claims", "latest"])
@pytest.mark.parametrize("text", ["{", "[]", '"a"', '{"a":1}', '{"a":{"at":null}}', "9" * 30])
def test_damaged_bookkeeping_is_ignored(name, text):
    rig = Rig()
    rig.stored["fewer:%2Freports:" + name] = text
    report = rig.outbox().add("vote", "a")
    rig.wait(5)
    assert (rig.sent, report["at"]) == (["a"], 1_800_000_000_000)
