"""A held poll whose results come line by line."""

import pytest

from fewer import Poller, Response
from fewer.testing import FakeBrowser

READY = {"state": "ready"}
HELD = {"Preference-Applied": "wait=1"}


class Rig(FakeBrowser):
    """A server on which each id settles at its time in `ready_at`, and a poller for them all."""

    def __init__(self, ready_at, proxy="streams", **options):
        super().__init__(self.answer, streams=True, latency=0.05)
        self.ready_at, self.proxy, self.heard_at = ready_at, proxy, {}
        self.tab = self.open(**options)
        self.poller = Poller(self.tab, "/r", self.hear)
        self.poller.watch(list(ready_at))

    def hear(self, results):
        assert not results.keys() & self.heard_at.keys()
        self.heard_at |= dict.fromkeys(results, round(self.clock.now(), 2))

    def answer(self, request):
        now, exchange = self.clock.now(), self.exchanges[-1]
        due = {i: self.ready_at[i] - now for i in request.url.partition("=")[2].split(",")}
        settled = {each: READY for each in due if due[each] <= 0}
        wait, _, resume = request.headers.get("Prefer", "wait=0").partition(", resume=")
        if self.proxy == "plain" or (settled and not resume):
            return Response(200, settled)
        hold = min(int(resume) / 1000 if resume else int(wait[5:]), max(0, *due.values()))
        lines = [(0, settled or None), *((t, {i: READY}) for i, t in due.items() if 0 < t <= hold)]
        for delay, line in lines:
            delay = hold if self.proxy == "buffers" else delay
            self.clock.call_later(delay, lambda line=line: exchange.send_line(line))
        self.clock.call_later(hold, lambda: exchange.end_stream(HELD))
        return None

    def run(self, seconds=60):
        self.clock.advance(seconds)
        return self

    @property
    def times(self):
        return [round(exchange.time, 1) for exchange in self.exchanges]


BACKLOG = {"a": 0.5, "b": 2.02, "c": 5, "d": 8, "e": 15}


def test_each_result_arrives_as_it_settles_and_the_ticks_stay_as_they_are():
    streamed, plain = Rig(BACKLOG).run(), Rig(BACKLOG, "plain").run()
    assert streamed.heard_at == {"a": 0.55, "b": 2.1, "c": 5.05, "d": 8.05, "e": 15.05}
    assert plain.times == [0, 1, 2, 4, 7, 12, 20]
    assert streamed.times == pytest.approx(plain.times[:-1], abs=0.11)


@pytest.mark.parametrize("ready_at", [BACKLOG, {"a": 0, "b": 9}, {"a": 40, "b": 85, "c": 130}])
def test_a_proxy_that_buffers_is_no_worse_than_plain_polling(ready_at):
    buffered, plain = Rig(ready_at, "buffers").run(200), Rig(ready_at, "plain").run(200)
    assert all(buffered.heard_at[each] <= plain.heard_at[each] + 0.01 for each in ready_at)
    assert len(buffered.times) <= len(plain.times)


def test_a_stream_that_gets_through_lasts_the_whole_gap_however_long():
    assert Rig({"a": 85, "b": 230}).run(300).heard_at == {"a": 85.05, "b": 230.05}


def test_a_stream_is_asked_for_in_a_way_that_needs_no_cors_permission():
    accept = Rig(BACKLOG).run(0).exchanges[0].request.headers["Accept"]
    assert accept.startswith("application/x-ndjson,")
    assert "*/*" in accept
    assert len(accept) <= 128
    assert not set(accept) & set('"():<>?@[\\]{}')


def test_an_apps_own_accept_header_is_kept():
    rig = Rig(BACKLOG, headers={"accept": "application/json"}).run(0)
    assert rig.exchanges[0].request.headers == {"accept": "application/json", "Prefer": "wait=1"}


def test_a_hidden_tab_lets_go_of_its_connection_and_takes_up_the_same_gap_again():
    rig = Rig({"a": 15, "b": 18, "c": 30}).run(13)
    rig.tab.emit("hidden")
    assert rig.exchanges[-1].aborted
    rig.run(3).tab.emit("visible")
    rig.run()
    assert rig.heard_at == {"a": 16.05, "b": 18.05, "c": 30.05}
    assert rig.times[-2:] == pytest.approx([16, 20], abs=0.11)


def test_a_new_id_does_not_wait_for_an_open_stream_to_end():
    rig = Rig({"a": 30}).run(0.3)
    rig.ready_at["b"] = 0.5
    rig.poller.watch(["b"])
    assert rig.run(1).heard_at == {"b": 0.55}


def test_a_stream_that_breaks_keeps_what_it_brought():
    rig = Rig({"a": 4.5, "b": 6.5}).run(5)
    rig.exchanges[-1].respond(Response(0))
    assert rig.run().heard_at == {"a": 4.55, "b": 7.05}
