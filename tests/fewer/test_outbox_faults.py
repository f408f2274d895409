"""Faults that queues in browsers are known for."""

import json

import pytest

from fewer import Request, Response
from tests.fewer.outboxes import Rig, accept, add, silent, too_many, unavailable, waiting


@pytest.fixture
def rig():
    return Rig()


def test_a_frozen_tab_wakes_and_neither_resends_nor_resurrects_what_another_sent(rig):
    sleeper, _ = rig.outbox(), rig.outbox()
    add(sleeper, "vote", "a", "b")
    sleeper.tab.freeze()
    rig.wait(60)
    assert rig.causes == ["adopted"]
    sleeper.tab.thaw()
    sleeper.add("vote", "c")
    rig.wait(60)
    assert (rig.batches, rig.kept, waiting(sleeper)) == ([["a", "b"], ["c"]], set(), [])


@pytest.mark.parametrize("ending", ["close", "crash"])
def test_other_tabs_drain_the_reports_of_one_that_ends_during_a_flush(ending):
    rig = Rig(silent)
    doomed, _, _ = rig.outbox(), rig.outbox(), rig.outbox()
    add(doomed, "vote", *"abcd")
    getattr(doomed.tab, ending)()
    rig.server = accept
    rig.wait(21)
    assert (rig.batches, rig.kept) == ([list("abcd")] * 2, set())


def test_a_server_slower_than_every_timer_is_sent_each_report_once():
    rig = Rig(latency=28)
    outbox, _ = rig.outbox(), rig.outbox()
    for data in "abc":
        outbox.add("vote", data)
        rig.wait(6)
    rig.outbox()
    outbox.tab.emit("online")
    rig.wait(120)
    assert (rig.sent, rig.kept) == (list("abc"), set())


def test_a_send_at_exit_is_repeated_with_the_same_id_so_that_it_counts_once(rig):
    outbox = rig.outbox()
    report = outbox.add("vote", "a")
    outbox.tab.close()
    rig.outbox()
    rig.outbox()
    assert [each.request.body["reports"] for each in rig.exchanges] == [[report], [report]]


@pytest.mark.parametrize("killed", [False, True])
def test_a_report_made_during_start_up_joins_the_saved_backlog(rig, killed):
    old = rig.outbox()
    add(old, "vote", "a", "b")
    rig.kill() if killed else old.tab.crash()
    rig.loading().add("vote", "c")
    assert len(rig.kept) == 3
    rig.wait(0)
    assert (sorted(rig.sent), rig.kept) == (["a", "b", "c"], set())


def test_a_blocked_endpoint_takes_at_most_a_mebibyte_of_storage_and_every_drop_is_told():
    rig = Rig(lambda request: Response(0))
    outbox = rig.outbox()
    for number in range(400):
        outbox.add("view", [number, "é" * 2000])
        rig.wait(1)
    for store in (rig.stored, rig.mirrored):
        size = sum(len(key) + len(text.encode()) for key, text in store.items() if key in rig.kept)
        assert 2**20 - 5000 < size <= 2**20
    dropped = [data for data, reason in rig.drops if reason == "outbox full"]
    assert [data[0] for data in dropped + waiting(outbox)] == list(range(400))


@pytest.mark.parametrize("operation", ["get", "set", "remove", "keys"])
def test_storage_that_starts_to_throw_halfway_loses_nothing(operation):
    rig = Rig(unavailable)
    outbox = rig.outbox()
    add(outbox, "vote", "a", "b")
    rig.broken = {operation}
    add(outbox, "vote", "c", "d", "e")
    outbox.tab.emit("visible")
    rig.wait(10)
    rig.server, rig.exchanges = accept, []
    rig.wait(600)
    assert (rig.sent, waiting(outbox), rig.drops) == (list("abcde"), [], [])


def test_an_oversized_report_is_dropped_and_blocks_nothing(rig):
    add(rig.outbox(), "vote", "a", "x" * 20_000, "b")
    rig.wait(5)
    assert (rig.sent, rig.drops) == (["a", "b"], [("x" * 20_000, "too large")])


def test_a_corrupt_report_is_dropped_and_blocks_nothing(rig):
    outbox = rig.outbox()
    add(outbox, "vote", "a", "b", "c")
    outbox.tab.crash()
    rig.mirrored.clear()
    rig.stored[next(key for key in rig.stored if key in rig.kept)] = '{"v":1,"la'
    rig.outbox()
    assert (rig.sent, rig.drops) == (["b", "c"], [('{"v":1,"la', "corrupt")])


@pytest.mark.parametrize(
    ("status", "reason"), [(400, "Bad field."), (413, "too large"), (422, "Bad field.")]
)
def test_a_report_that_gets_whole_batches_refused_is_found_and_dropped(status, reason):
    def server(request):
        if any(report["data"] == "bad" for report in request.body["reports"]):
            return Response(status, {"detail": "Bad field."})
        delivered.extend(report["data"] for report in request.body["reports"])
        return accept(request)

    delivered = []
    rig = Rig(server)
    outbox = rig.outbox()
    add(outbox, "vote", "bad", *range(20))
    rig.wait(120)
    assert sorted(delivered) == list(range(20))
    outbox.add("vote", "later")
    rig.wait(120)
    assert (delivered[-1], rig.drops, rig.kept) == ("later", [("bad", reason)], set())


@pytest.mark.parametrize("status", [400, 401, 403, 404, 422, 500])
def test_a_server_that_refuses_everything_costs_no_report(rig, status):
    outbox = rig.outbox()
    add(outbox, "vote", *"abcd")
    rig.wait(0)
    rig.server = lambda request: Response(status)
    add(outbox, "vote", *range(9))
    rig.wait(3600)
    assert (waiting(outbox), rig.drops) == (list(range(9)), [])


def test_a_backlog_over_64_kib_leaves_at_exit_as_far_as_it_fits_and_the_rest_on_return():
    rig = Rig(unavailable)
    outbox = rig.outbox()
    made = add(outbox, "vote", *[str(number) * 500 for number in range(100, 200)])
    rig.wait(0)
    rig.server, rig.exchanges = silent, []
    outbox.tab.close()
    assert all(each.request.keepalive for each in rig.exchanges)
    assert 0 < sum(len(json.dumps(each.request.body)) for each in rig.exchanges) < 64 * 1024
    rig.server, rig.exchanges = accept, []
    rig.outbox()
    assert (rig.sent, rig.drops) == ([report["data"] for report in made], [])


def test_requests_past_the_keepalive_quota_go_as_ordinary_ones():
    rig = Rig(silent)
    add(rig.outbox(), "vote", *["x" * 5000] * 16)
    assert [each.request.keepalive for each in rig.exchanges] == [True, True, False, False]


def test_new_reports_do_not_bypass_the_backoff():
    def request_times(seconds_of_voting):
        rig = Rig(unavailable)
        outbox = rig.outbox()
        outbox.tab.random = lambda: 0.5
        add(outbox, "vote", *"abcd")
        for second in range(120):
            rig.wait(1.01)
            if second < seconds_of_voting:
                add(outbox, "vote", *"abcd")
        return rig.times

    assert request_times(120) == request_times(0) == [0, 1, 3, 7, 15, 31, 61, 91, 121]


def test_browsers_come_back_to_a_recovering_server_at_different_times():
    returns = set()
    for seed in range(20):
        rig = Rig(too_many(20), seed=seed)
        add(rig.outbox(), "vote", *"abcd")
        rig.wait(30)
        returns.add(rig.times[1])
    assert len(returns) == 20


def test_a_retried_yes_that_arrives_after_the_later_no_is_still_the_older():
    rig = Rig(silent)
    outbox = rig.outbox()
    for choice in ("yes", "no"):
        outbox.add("vote", choice)
        outbox.flush()
    rig.exchanges[1].respond(accept(rig.exchanges[1].request))
    rig.wait(35)
    _, no, yes = [each.request.body["reports"][0] for each in rig.exchanges]
    assert (no["data"], yes["data"]) == ("no", "yes")
    assert yes["at"] < no["at"]


@pytest.mark.parametrize("delivered", [False, True])
@pytest.mark.parametrize("where", ["same tab", "other tab", "new tab", "tab from the cache"])
def test_a_later_choice_is_stamped_later_after_the_clock_steps_back(rig, where, delivered):
    tabs = {name: rig.outbox() for name in ("same tab", "other tab", "tab from the cache")}
    tabs["tab from the cache"].tab.suspend()
    yes = tabs["same tab"].add("vote", "yes")
    rig.wait(10 if delivered else 0)
    rig.clock.step(-3600)
    tabs["tab from the cache"].tab.resume()
    tabs["new tab"] = rig.loading()
    assert tabs[where].add("vote", "no")["at"] > yes["at"]


def test_a_choice_is_stamped_later_than_one_from_a_device_whose_clock_is_ahead(rig):
    assert rig.outbox().add("vote", "no", after=2_000_000_000_000)["at"] == 2_000_000_000_001


def test_reports_leave_the_moment_that_the_connection_returns():
    rig = Rig(lambda request: Response(0))
    outbox = rig.outbox()
    outbox.tab.emit("offline")
    outbox.add("vote", "a")
    rig.wait(3600)
    rig.server = accept
    outbox.tab.emit("online")
    rig.wait(0)
    assert (rig.causes[-1], rig.kept) == ("online", set())


@pytest.mark.parametrize("body", [None, {}, [], "ok", {"results": []}, {"results": "ok"}])
def test_a_200_that_names_no_report_delivers_none(body):
    rig = Rig(lambda request: Response(200, body))
    outbox = rig.outbox()
    outbox.add("vote", "a")
    rig.wait(60)
    assert waiting(outbox) == ["a"]
    rig.server = accept
    rig.wait(60)
    assert (rig.kept, rig.drops) == (set(), [])


def test_the_next_user_neither_wipes_nor_sends_nor_sees_the_last_ones_reports(rig):
    first = rig.outbox(owner="first", on_change=None)
    first.add("vote", "a")
    first.tab.crash()
    second = rig.outbox(owner="second")
    second.add("vote", "b")
    rig.wait(600)
    second.forget()
    assert (rig.sent, rig.changes) == (["b"], [("b", True), ("b", False)])
    rig.outbox(owner="first")
    assert [(r["owner"], r["data"]) for r in rig.exchanges[1].request.body["reports"]] == [
        ("first", "a")
    ]


def test_after_the_back_forward_cache_timers_are_neither_dead_nor_doubled(rig):
    outbox = rig.outbox()
    outbox.tab.random = lambda: 1
    for _ in range(3):
        outbox.add("vote", "before")
        outbox.tab.suspend()
        rig.wait(100)
        outbox.tab.resume()
        rig.wait(0)
    assert rig.times == [0, 100, 200]
    rig.server, rig.exchanges = unavailable, []
    outbox.add("vote", "after")
    rig.wait(20)
    assert rig.times == [305, 307, 311, 319]


@pytest.mark.parametrize(("one", "other"), [("/a", "/b"), ("app", "app:report")])
def test_two_apps_on_one_origin_share_neither_reports_nor_a_backoff(one, other):
    rig = Rig(too_many(600))
    add(outbox := rig.outbox(other), "vote", *"abcd")
    rig.wait(0)
    outbox.tab.crash()
    rig.server, rig.exchanges = accept, []
    rig.outbox(one).add("vote", "mine")
    rig.wait(1000)
    assert (rig.sent, len(rig.kept), rig.drops) == (["mine"], 4, [])


@pytest.mark.parametrize("callback", ["on_change", "on_drop", "read", "endpoint"])
def test_an_exception_in_a_callback_is_shown_and_delivery_goes_on(rig, callback):
    def failing_at_first(function):
        def call(*arguments):
            if not outbox.tab.errors:
                raise RuntimeError("a bug")
            return function(*arguments)

        return call

    options = {
        "endpoint": lambda reports: Request("POST", "/reports", {"reports": reports}),
        "read": lambda response, reports: response.body["results"],
        "on_change": lambda report, waiting: None,
        "on_drop": lambda report, reason: None,
    }
    options[callback] = failing_at_first(options[callback])
    outbox = rig.outbox(options.pop("endpoint"), name="app", **options)
    outbox.tab.errors = []
    add(outbox, "vote", "a", "x" * 20_000)
    rig.wait(60)
    outbox.add("vote", "b")
    rig.wait(60)
    assert [str(error) for error in outbox.tab.errors] == ["a bug"]
    assert (set(rig.sent), rig.kept) == ({"a", "b"}, set())
