"""When reports leave, and what the server's answer does to them."""

import pytest

from fewer import Batcher, Lane, Outbox, Request, Response
from tests.fewer.outboxes import Rig, accept, add, silent, unavailable, waiting


@pytest.fixture
def rig():
    return Rig()


@pytest.mark.parametrize(("lane", "size"), [("vote", 4), ("view", 5), ("urgent", 2)])
def test_a_lane_leaves_as_one_request_when_it_reaches_its_size(rig, lane, size):
    outbox = rig.outbox()
    add(outbox, lane, *range(size - 1))
    assert rig.batches == []
    outbox.add(lane, size - 1)
    rig.wait(60)
    assert (rig.batches, rig.causes, rig.times) == ([list(range(size))], ["size"], [0])
    assert rig.kept == set()


@pytest.mark.parametrize(("lane", "quiet"), [("vote", 5), ("view", 30), ("urgent", 1)])
def test_a_lone_report_leaves_after_its_lanes_quiet_time(rig, lane, quiet):
    rig.outbox().add(lane, "a")
    rig.wait(60)
    assert (rig.times, rig.causes) == ([quiet], ["timeout"])


def test_each_report_restarts_the_quiet_time(rig):
    outbox = rig.outbox()
    outbox.add("vote", "a")
    rig.wait(4)
    outbox.add("vote", "b")
    rig.wait(60)
    assert (rig.batches, rig.times) == ([["a", "b"]], [9])


def test_a_trickle_of_reports_cannot_hold_the_oldest_past_its_age(rig):
    outbox = rig.outbox(lanes=[Lane("vote", size=100, quiet=5, age=15)])
    for number in range(4):
        outbox.add("vote", number)
        rig.wait(4)
    assert (rig.batches, rig.times) == ([[0, 1, 2, 3]], [15])


def test_any_flush_takes_every_lane_along_oldest_first(rig):
    outbox = rig.outbox()
    outbox.add("view", "a")
    outbox.add("vote", "b")
    add(outbox, "urgent", "c", "d")
    rig.wait(60)
    assert rig.batches == [["a", "b", "c", "d"]]


def test_a_report_takes_the_lane_given_else_its_kinds_else_the_first(rig):
    outbox = rig.outbox()
    outbox.add("view", "a", lane="urgent")
    outbox.add("view", "b")
    outbox.add("other", "c")
    lanes = [[entry.report["data"] for entry in buffer.entries] for buffer in outbox.buffers]
    assert lanes == [["c"], ["b"], ["a"]]


@pytest.mark.parametrize("event", ["hidden", "leave", "online"])
def test_an_event_of_the_page_flushes_at_once_with_keepalive(rig, event):
    outbox = rig.outbox()
    outbox.add("vote", "a")
    outbox.tab.emit(event)
    assert (rig.batches, rig.causes) == ([["a"]], [event])
    assert rig.exchanges[0].request.keepalive


def test_flush_sends_what_waits_and_makes_no_empty_request(rig):
    outbox = rig.outbox()
    outbox.flush("navigation")
    outbox.add("vote", "a")
    outbox.flush("navigation")
    outbox.flush("navigation")
    assert (rig.batches, rig.causes) == ([["a"]], ["navigation"])


def test_a_page_load_sends_what_the_last_page_left(rig):
    outbox = rig.outbox()
    outbox.add("vote", "a")
    outbox.tab.crash()
    rig.outbox()
    assert (rig.batches, rig.causes, rig.kept) == ([["a"]], ["load"], set())


def test_a_backlog_leaves_in_batches_of_a_hundred(rig):
    rig.server = unavailable
    outbox = rig.outbox()
    add(outbox, "vote", *range(250))
    outbox.tab.crash()
    rig.server, rig.exchanges = accept, []
    rig.wait(10)
    rig.outbox()
    assert [len(batch) for batch in rig.batches] == [100, 100, 50]
    assert rig.sent == list(range(250))


def test_healthy_tabs_send_each_report_once_and_see_one_anothers(rig):
    rig.latency = 0.3
    tabs = [rig.outbox() for _ in range(3)]
    for number in range(90):
        tabs[number % 3].add("vote", number)
        rig.wait(0.1)
        assert all(number in waiting(outbox) for outbox in tabs)
    rig.outbox()
    rig.wait(60)
    assert sorted(rig.sent) == list(range(90))


def batch_server(request):
    def answer(part):
        body = accept(Request("POST", "", part["body"])).body if "body" in part else {}
        return {"id": part["id"], "status": 200, "body": body}

    if request.url == "/reports":
        return accept(request)
    return Response(200, {"responses": [answer(part) for part in request.body["requests"]]})


def test_waiting_reports_ride_ahead_of_a_read_and_need_no_request_of_their_own():
    rig = Rig(batch_server)
    outbox = rig.outbox()
    outbox.add("view", "a")
    Batcher(outbox.tab, "/batch", carry=outbox).get("/job")
    rig.wait(60)
    [exchange] = rig.exchanges
    assert [part["url"] for part in exchange.request.body["requests"]] == ["/reports", "/job"]
    assert (rig.causes, rig.kept) == (["ride-along"], set())


def test_reports_whose_ride_fails_go_on_alone_and_do_not_ride_during_the_backoff():
    rig = Rig(unavailable)
    outbox = rig.outbox()
    batcher = Batcher(outbox.tab, "/batch", carry=outbox)
    outbox.add("view", "a")
    for url in ("/first", "/second"):
        batcher.get(url)
        rig.wait(0)
    rig.server = batch_server
    rig.wait(60)
    assert [each.request.url for each in rig.exchanges] == ["/batch", "/second", "/reports"]
    assert rig.kept == set()


def test_each_report_is_settled_by_the_result_with_its_id():
    rig = Rig(silent)
    outbox = rig.outbox()
    statuses = ["stored", "duplicate", "rejected", "retry", "unheard of"]
    made = add(outbox, "view", *statuses[:4])
    outbox.add("vote", "not mentioned")
    made += add(outbox, "view", statuses[4])
    results = [{"id": r["id"], "status": r["data"], "reason": "No such job."} for r in made]
    rig.exchanges[0].respond(Response(200, {"results": [None, {"id": []}, *results[::-1]]}))
    rig.wait(0)
    assert waiting(outbox) == ["retry", "not mentioned", "unheard of"]
    assert rig.drops == [("rejected", "No such job.")]


def test_a_report_is_told_as_waiting_once_and_as_gone_once_even_if_two_tabs_send_it():
    rig = Rig(silent)
    first = rig.outbox()
    first.add("vote", "a")
    first.flush()
    first.tab.freeze()
    rig.wait(10)
    rig.server = accept
    rig.outbox(on_change=None)
    first.tab.thaw()
    rig.exchanges[0].respond(accept(rig.exchanges[0].request))
    rig.wait(0)
    assert rig.changes == [("a", True), ("a", False)]


def test_a_report_is_sent_as_it_was_when_added(rig):
    data = {"tags": ["a"]}
    rig.outbox().add("vote", data)
    data["tags"].append("b")
    rig.wait(5)
    assert rig.sent == [{"tags": ["a"]}]


def test_the_shapes_of_request_and_reply_are_the_callers_to_choose():
    rig = Rig(lambda request: Response(204))
    outbox = rig.outbox(
        lambda reports: Request("PUT", "/events", [report["data"] for report in reports]),
        name="events",
        read=lambda response, reports: [{"id": r["id"], "status": "stored"} for r in reports],
    )
    outbox.add("vote", "a")
    rig.wait(60)
    assert [(each.request.method, each.request.body) for each in rig.exchanges] == [("PUT", ["a"])]
    assert rig.kept == set()


def test_mistakes_in_use_are_refused_by_name_and_store_nothing(rig):
    outbox = rig.outbox()
    with pytest.raises(ValueError, match="no lane named slow"):
        outbox.add("vote", "a", lane="slow")
    with pytest.raises(ValueError, match="JSON"):
        outbox.add("vote", float("nan"))
    with pytest.raises(ValueError, match="needs a name"):
        Outbox(outbox.tab, lambda reports: Request("POST", "/"))
    with pytest.raises(ValueError, match="size of at least 1"):
        Lane("vote", size=0)
    assert rig.kept == set()
