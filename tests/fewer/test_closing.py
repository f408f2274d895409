"""Stopping a poller, an outbox or a batcher."""

import gc
import weakref

import pytest

from fewer import Batcher, Outbox, Poller
from tests.fewer.outboxes import Rig, accept, add, silent, unavailable
from tests.fewer.test_poller import READY, asked, watching


def test_an_unwatched_id_is_neither_asked_for_nor_told_of():
    rig = watching("a", "b", latency=0.5)
    rig.ready["a"] = READY
    rig.advance(1.1)
    rig.poller.unwatch(["a", "never watched"])
    rig.advance(1)
    assert (rig.heard, asked(rig.sent[-1].request), rig.times) == ([], ["b"], [0, 1, 2])


def test_a_closed_poller_aborts_its_request_and_makes_no_more():
    rig = watching("a", latency=0.5)
    rig.poller.close()
    rig.tab.emit("visible")
    rig.advance(3600)
    assert ([each.aborted for each in rig.sent], rig.heard) == ([True], [])
    with pytest.raises(RuntimeError, match="closed"):
        rig.poller.watch(["b"])


def test_a_closed_outbox_sends_nothing_and_leaves_its_reports_for_the_next():
    outbox = (rig := Rig(unavailable)).outbox()
    add(outbox, "vote", *"abcde")
    outbox.close()
    rig.server, rig.exchanges, rig.changes = accept, [], []
    for event in ("online", "hidden", "leave", "resume"):
        outbox.tab.emit(event)
    rig.wait(3600)
    assert (rig.sent, rig.changes) == ([], [])
    with pytest.raises(RuntimeError, match="closed"):
        outbox.add("vote", "f")
    rig.outbox()
    assert rig.sent == list("abcde")


def test_an_answer_that_comes_after_closing_still_settles_its_reports():
    outbox = (rig := Rig(latency=1)).outbox()
    add(outbox, "vote", *"abcd")
    outbox.close()
    rig.wait(1)
    assert rig.kept == set()


def test_a_closed_batcher_settles_every_call():
    batcher = Batcher((rig := Rig(silent)).open(), "/batch")
    calls = [batcher.get("/a"), batcher.get("/b")]
    rig.wait(0)
    calls.append(batcher.get("/c"))
    batcher.close()
    assert [call.response.status for call in calls] == [0, 0, 0]
    rig.wait(60)
    assert [each.aborted for each in rig.exchanges] == [True]
    with pytest.raises(RuntimeError, match="closed"):
        batcher.get("/d")


def test_the_page_does_not_hold_on_to_what_is_closed():
    tab = (rig := Rig()).open()
    made = [Poller(tab, "/r", print), Outbox(tab, "/reports", owner="me"), Batcher(tab, "/batch")]
    references = [weakref.ref(each) for each in made]
    rig.wait(0)
    while made:
        made.pop().close()
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
