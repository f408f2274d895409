from email.utils import formatdate
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewer import Poller, Request, Response, doubling, every, linear
from fewer.testing import FakeBrowser

READY, STALLED = {"state": "ready"}, {"state": "stalled"}


def asked(request):
    return parse_qs(urlsplit(request.url).query)["ids"][0].split(",")


class Rig:
    """A poller, and a server that has the results in `ready` unless told to give `reply`."""

    def __init__(self, latency=0, **options):
        self.ready, self.reply, self.heard = {}, None, []
        self.browser = FakeBrowser(self.answer, latency=latency)
        self.advance, self.sent = self.browser.clock.advance, self.browser.exchanges
        self.tab = self.browser.open()
        self.on_results = self.heard.append
        self.poller = Poller(self.tab, "/r", lambda results: self.on_results(results), **options)

    def answer(self, request):
        pending = {each: {"state": "pending"} for each in asked(request)}
        return self.reply or Response(200, pending | self.ready)

    @property
    def times(self):
        return [round(exchange.time, 2) for exchange in self.sent]


def watching(*ids, **options):
    rig = Rig(**options)
    rig.poller.watch(ids)
    rig.advance()
    return rig


def test_polls_start_on_fibonacci_ticks_and_stall_after_ten_minutes():
    rig = watching("a", latency=0.3)
    rig.advance(3600)
    assert rig.times == [0, 1, 2, 4, 7, 12, 20, 33, 54, 88, 143, 232, 376, 600]
    assert rig.heard == [{"a": STALLED}]


@pytest.mark.parametrize(
    ("schedule", "times"), [(linear, [0, 1, 3, 6]), (doubling, [0, 1, 3, 7]), (every(3), [0, 3, 6])]
)
def test_the_schedule_can_be_replaced(schedule, times):
    rig = watching("a", schedule=schedule)
    rig.advance(8)
    assert rig.times == times


def test_only_pending_ids_are_asked_for_and_polling_ends_with_the_last():
    rig = watching("a", "b", "a")
    for each in "ab":
        rig.ready[each] = READY
        rig.advance(1)
    rig.advance(60)
    assert [asked(exchange.request) for exchange in rig.sent] == [["a", "b"], ["a", "b"], ["b"]]
    assert rig.heard == [{"a": READY}, {"b": READY}]


def test_new_ids_restart_the_schedule_and_known_ones_do_not():
    rig = watching("a")
    rig.advance(5)
    rig.poller.watch(["a"])
    rig.advance(0.5)
    rig.poller.watch(["b"])
    rig.advance(2.5)
    assert rig.times == [0, 1, 2, 4, 5.5, 6.5, 7.5]


def test_polls_never_overlap_however_slow_the_server():
    rig = watching("a", latency=2.6)
    rig.advance(11)
    assert rig.times == [0, 2.6, 5.2, 7.8, 10.8]


def test_a_late_reply_to_a_cancelled_poll_is_dropped():
    rig = Rig(latency=0.5)
    rig.ready["old"] = READY
    rig.poller.watch(["old"])
    rig.advance(0.1)
    rig.poller.cancel()
    rig.advance(60)
    assert (rig.heard, [exchange.aborted for exchange in rig.sent]) == ([], [True])


def test_cancelling_from_the_callback_ends_the_polling():
    rig = watching("a", "b")
    rig.on_results = lambda results: rig.poller.cancel()
    rig.ready["a"] = READY
    rig.advance(60)
    assert rig.times == [0, 1]


def test_an_exception_in_the_callback_is_shown_and_polling_goes_on():
    rig = watching("a", "b")
    rig.tab.errors, rig.on_results = [], lambda results: 1 / 0
    rig.ready["a"] = READY
    rig.advance(2)
    assert (rig.times, [type(e) for e in rig.tab.errors]) == ([0, 1, 2], [ZeroDivisionError])


@pytest.mark.parametrize(
    "reply",
    [Response(0), Response(500, {"a": READY}), Response(200), Response(200, []), Response(200, {})],
)
def test_an_error_or_a_missing_id_uses_up_ticks_silently_until_the_end(reply):
    rig = Rig()
    rig.reply = reply
    rig.poller.watch(["a"])
    rig.advance(599)
    assert (len(rig.sent), rig.heard) == (13, [])
    rig.advance(3600)
    assert (len(rig.sent), rig.heard) == (14, [{"a": STALLED}])


def test_retry_after_is_obeyed_even_for_new_ids():
    rig = Rig()
    rig.reply = Response(429, headers={"Retry-After": "20"})
    rig.poller.watch(["a"])
    rig.advance(5)
    rig.poller.watch(["b"])
    rig.advance(16)
    assert rig.times == [0, 20]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(0, 3600))
def test_retry_after_may_be_a_date_on_the_servers_clock(now, wait):
    date, later = formatdate(now, usegmt=True), formatdate(now + wait, usegmt=True)
    assert Response(503, headers={"Retry-After": later}).retry_after(now * 1000) == wait
    if now:
        assert Response(503, headers={"Retry-After": later, "Date": date}).retry_after(0) == wait


@pytest.mark.parametrize(("away", "back"), [("hidden", "visible"), ("offline", "online")])
def test_a_page_that_is_away_does_not_poll_and_catches_up_with_one_request(away, back):
    rig = watching("a")
    rig.tab.emit(away)
    rig.advance(100)
    rig.tab.emit(back)
    rig.advance(0.9)
    assert rig.times == [0, 100]


def test_a_tab_opened_in_the_background_starts_its_ten_minutes_when_it_is_seen():
    rig = Rig()
    rig.tab.emit("hidden")
    rig.poller.watch(["a"])
    rig.advance(3600)
    rig.tab.emit("visible")
    rig.advance(1)
    assert (rig.times, rig.heard) == ([3600, 3601], [])


@pytest.mark.parametrize("width", [3, 200])
def test_many_ids_are_asked_for_in_short_urls_within_one_tick(width):
    ids = [str(n).zfill(width) for n in range(250)]
    rig = watching(*ids)
    assert [each for exchange in rig.sent for each in asked(exchange.request)] == ids
    assert all(len(e.request.url) < 4100 and len(asked(e.request)) <= 100 for e in rig.sent)
    assert ["Prefer" in e.request.headers for e in rig.sent][-2:] == [False, True]


def test_each_poll_offers_to_wait_until_the_next_tick():
    rig = watching("a")
    rig.advance(90)
    waits = [exchange.request.headers["Prefer"] for exchange in rig.sent]
    assert waits == [f"wait={n}" for n in (1, 1, 2, 3, 5, 8, 13, 21, 25, 25)]


def test_held_polls_resume_one_another_without_drifting():
    rig = Rig(latency=0.1)

    def hold(request):
        wait, _, resume = request.headers["Prefer"].partition(", resume=")
        seconds = int(resume) / 1000 if resume else int(wait.removeprefix("wait="))
        reply, exchange = Response(200, {}, {"Preference-Applied": wait}), rig.sent[-1]
        rig.browser.clock.call_later(seconds, lambda: exchange.respond(reply))

    rig.browser.server = hold
    rig.poller.watch(["a"])
    rig.advance(13)
    assert rig.times == [0, 1.1, 2.1, 4.1, 7.1, 12.1]
    assert rig.sent[2].request.headers["Prefer"] == "wait=2, resume=1900"


def test_the_request_and_the_reply_can_have_any_shape():
    browser = FakeBrowser(lambda request: Response(200, [[each, 7] for each in request.body]))
    heard = []
    poller = Poller(browser.open(), lambda ids: Request("POST", "/x", ids), heard.append, read=dict)
    poller.watch(["a"])
    browser.clock.advance()
    assert heard == [{"a": 7}]


@pytest.mark.parametrize("ids", ["abc", [1]])
def test_ids_that_are_not_a_list_of_text_are_refused_at_once(ids):
    with pytest.raises(TypeError, match="list of ids"):
        Rig().poller.watch(ids)
