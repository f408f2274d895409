"""The stored form, its bound and its cost, and life without it."""

import sys

import pytest

from fewer import Response
from tests.fewer.outboxes import Rig, accept, add, silent, too_many, unavailable, waiting

EVERYTHING = {"get", "set", "remove", "keys"}
KEY = "fewer:%2Freports:report:e3e70682-c209-4cac-a29f-6fbed82c07cd"
VERSION_1 = (
    '{"v":1,"lane":"vote","report":{"id":"e3e70682-c209-4cac-a29f-6fbed82c07cd","kind":"vote",'
    '"owner":"me","at":1800000000000,"data":{"job":"café"}}}'
)


@pytest.fixture
def rig():
    return Rig()


def test_a_report_is_in_both_stores_in_version_1s_form_before_add_returns(rig):
    outbox = rig.outbox()
    outbox.tab.new_id = lambda: KEY[-36:]
    outbox.add("vote", {"job": "café"})
    assert rig.mirrored == {KEY: VERSION_1}
    assert rig.stored == {KEY: VERSION_1, "fewer:%2Freports:owner": '"me"'}


@pytest.mark.parametrize("store", ["stored", "mirrored"])
def test_version_1s_form_is_read_from_either_store(rig, store):
    getattr(rig, store)[KEY] = VERSION_1
    rig.outbox()
    assert (rig.sent, rig.kept) == ([{"job": "café"}], set())


def test_a_later_versions_report_is_left_alone(rig):
    rig.stored[KEY] = rig.mirrored[KEY] = '{"v":2,"event":[]}'
    rig.outbox()
    rig.wait(60)
    assert rig.stored[KEY] == rig.mirrored[KEY] == '{"v":2,"event":[]}'
    assert rig.sent == rig.drops == []


DAMAGE = [
    "",
    VERSION_1[:40],
    "null",
    "[]",
    '{"v":1,"lane":"vote","report":7}',
    VERSION_1.replace("e3e7", "0000"),
    VERSION_1.replace("1800000000000", '"noon"'),
    VERSION_1.replace('"kind"', '"king"'),
    VERSION_1.replace('"data"', '"date"'),
]


@pytest.mark.parametrize("store", ["stored", "mirrored"])
@pytest.mark.parametrize("text", DAMAGE)
def test_a_damaged_report_is_removed_and_its_text_handed_over(rig, store, text):
    getattr(rig, store)[KEY] = text
    rig.outbox()
    assert (rig.drops, rig.sent, rig.kept) == ([(text, "corrupt")], [], set())


def test_a_damaged_report_is_replaced_by_the_mirrors_copy(rig):
    rig.stored[KEY], rig.mirrored[KEY] = VERSION_1[:40], VERSION_1
    rig.outbox()
    assert (rig.sent, rig.kept) == ([{"job": "café"}], set())


def test_the_mirror_brings_back_what_a_killed_browser_lost(rig):
    add(rig.outbox(), "vote", "a", "b")
    rig.kill()
    rig.outbox()
    assert (rig.batches, rig.kept) == ([["a", "b"]], set())


def test_reports_go_on_when_other_code_clears_local_storage(rig):
    add(outbox := rig.outbox(), "vote", "a", "b")
    rig.stored.clear()  # By a script of the same page, so there is no event.
    rig.wait(5)
    outbox.tab.close()
    rig.outbox()
    assert (rig.sent, rig.kept) == (["a", "b"], set())


def test_a_report_answered_while_the_mirror_is_being_read_is_not_brought_back(rig):
    outbox = rig.outbox()
    outbox.add("vote", "a")
    reads = []
    outbox.tab.mirror.load = lambda prefix, then: reads.append((then, dict(rig.mirrored)))
    outbox.tab.emit("resume")
    outbox.tab.emit("resume")
    rig.wait(0)
    for then, values in reads:
        then(values)
    rig.wait(60)
    assert rig.sent == ["a"]


def test_forgetting_an_owner_reaches_reports_that_only_the_mirror_has(rig):
    rig.outbox(owner="deleted").add("vote", "a")
    rig.kill()
    rig.loading().forget("deleted")
    rig.wait(60)
    assert (rig.drops, rig.sent, rig.kept) == ([("a", "forgotten")], [], set())


def test_a_report_forgotten_in_flight_is_told_as_dropped_once():
    rig = Rig(silent)
    outbox = rig.outbox()
    report = outbox.add("vote", "a")
    outbox.flush()
    outbox.forget()
    outbox.add("vote", "b")
    rig.exchanges[0].respond(Response(200, {"results": [report | {"status": "rejected"}]}))
    rig.wait(0)
    assert (rig.drops, waiting(outbox)) == ([("a", "forgotten")], ["b"])


@pytest.mark.parametrize("broken", [EVERYTHING, EVERYTHING | {"mirror"}], ids=["local", "both"])
def test_without_storage_each_report_is_a_single_call_retried_from_memory(rig, broken):
    rig.broken = broken
    outbox = rig.outbox()
    add(outbox, "vote", "a", "b")
    assert (rig.batches, rig.causes) == ([["a"], ["b"]], ["no storage"] * 2)
    rig.wait(0)
    rig.server = unavailable
    outbox.add("vote", "c")
    rig.wait(10)
    assert waiting(outbox) == ["c"]
    rig.server = accept
    rig.wait(60)
    assert (waiting(outbox), rig.batches[-1], rig.drops) == ([], ["c"], [])


def padded(name):
    """Makes a report of about 1,000 bytes."""
    return name.ljust(830, ".")


def names(texts):
    return [text.rstrip(".") for text in texts]


@pytest.mark.parametrize("server", [too_many(600), silent], ids=["waiting", "in flight"])
def test_a_full_outbox_drops_the_oldest_views_then_the_oldest_votes(server):
    rig = Rig(server)
    outbox = rig.outbox(capacity=4500)
    for name in ["vote 1", "view 1", "view 2", "vote 2", "vote 3", "vote 4", "vote 5"]:
        outbox.add(name[:4], padded(name))
        outbox.flush()
        rig.wait(0)
    assert names(data for data, _ in rig.drops) == ["view 1", "view 2", "vote 1"]
    assert {reason for _, reason in rig.drops} == {"outbox full"}
    assert names(waiting(outbox)) == ["vote 2", "vote 3", "vote 4", "vote 5"]
    assert len(rig.kept) == 4


def test_a_view_never_takes_a_votes_place():
    rig = Rig(silent)
    outbox = rig.outbox(capacity=2500)
    add(outbox, "vote", padded("a"), padded("b"))
    outbox.add("view", padded("c"))
    assert (rig.drops, names(waiting(outbox))) == ([(padded("c"), "outbox full")], ["a", "b"])


def test_the_bound_is_on_all_tabs_together():
    rig = Rig(silent)
    tabs = [rig.outbox(capacity=4500) for _ in range(3)]
    for number in range(9):
        tabs[number % 3].add("vote", padded(str(number)))
        rig.wait(0)
    assert (len(rig.kept), names(data for data, _ in rig.drops)) == (4, list("01234"))


def steps_of(action):
    """The lines of Python that it runs: a measure of work that no other process disturbs."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        if frame.f_code.co_name == "keys" and event == "return":
            count += len(argument)  # Listing localStorage is one line here, but not in a browser.
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize(
    ("server", "owner"),
    [(unavailable, "me"), (silent, "me"), (accept, "someone else")],
    ids=["during a backoff", "with no answer", "behind another owner's"],
)
def test_adding_costs_no_more_with_1000_pending_than_with_20(server, owner):
    def cost(pending):
        rig = Rig(unavailable if server is accept else server)
        outbox = rig.outbox(owner=owner)
        add(outbox, "vote", *range(pending))
        rig.wait(0)
        if server is accept:
            outbox.tab.crash()
            rig.wait(120)
            rig.server, outbox = accept, rig.outbox()
        assert len(rig.kept) == pending
        return steps_of(lambda: add(outbox, "vote", *range(8)))

    assert cost(1000) <= cost(20) * 1.05
