"""No id keeps another from its result."""

import pytest

from fewer import Poller, Response, every, fibonacci
from fewer.testing import FakeBrowser
from tests.fewer.test_poller import READY, STALLED, Rig, asked, watching


def watch_a_new_id_every_half_second(rig):
    for number in range(60):
        rig.ready[str(number)] = READY
        rig.poller.watch([str(number)])
        rig.advance(0.5)


def test_new_ids_that_come_faster_than_replies_abort_no_poll():
    watch_a_new_id_every_half_second(rig := Rig(latency=0.6))
    assert not any(exchange.aborted for exchange in rig.sent)
    assert sum(map(len, rig.heard)) >= 58


@pytest.mark.parametrize("schedule", [fibonacci, every(20)])
@pytest.mark.parametrize("latency", [1.5, 5])
def test_results_keep_coming_however_slow_the_network(latency, schedule):
    watch_a_new_id_every_half_second(rig := Rig(latency=latency, schedule=schedule))
    assert sum(exchange.aborted for exchange in rig.sent) <= 3
    assert sum(map(len, rig.heard)) >= 40


def test_a_new_id_does_not_wait_for_a_long_held_poll():
    rig = watching("a", schedule=every(20))
    rig.browser.server = lambda request: None
    rig.advance(25)
    rig.poller.watch(["b"])
    rig.advance()
    assert (rig.times, rig.sent[1].aborted) == ([0, 20, 25], True)


def test_each_id_has_its_own_patience():
    rig = watching("a")
    rig.advance(500)
    rig.poller.watch(["b"])
    rig.advance(100.1)
    assert rig.heard == [{"a": STALLED}]
    rig.advance(499)
    assert len(rig.heard) == 1
    rig.advance(1)
    assert rig.heard[1:] == [{"b": STALLED}]


@pytest.mark.parametrize("status", [0, 404, 500, 503])
def test_an_id_that_always_fails_does_not_keep_the_next_from_being_asked_for(status):
    def server(request):
        return Response(status) if asked(request) == ["bad"] else Response(200, {"good": READY})

    browser, heard = FakeBrowser(server), []
    Poller(browser.open(), "/r", heard.append, limit=1).watch(["bad", "good"])
    browser.clock.advance(1)
    assert heard == [{"good": READY}]
