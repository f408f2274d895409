"""A report replaces a waiting one that has the same key."""

import pytest

from fewer import Response
from tests.fewer.outboxes import Rig, accept, silent, waiting


def test_fifty_drafts_are_one_request():
    outbox = (rig := Rig()).outbox()
    for number in range(50):
        outbox.add("vote", number, key="draft")
        rig.wait(0.2)
    rig.wait(60)
    assert (rig.batches, rig.drops, rig.kept) == ([[49]], [], set())
    assert sum(1 if waits else -1 for _, waits in rig.changes) == 0


def test_drafts_that_never_pause_still_leave_at_their_lanes_age():
    outbox = (rig := Rig()).outbox()
    for number in range(10):
        outbox.add("vote", number, key=7)
        rig.wait(2)
    assert (rig.times, rig.sent) == ([15], [7])


def test_a_key_reaches_across_tabs_and_reloads_but_not_to_other_keys_or_owners():
    rig = Rig(lambda request: Response(503))
    for owner, data, key in [("bob", 1, "a"), ("me", 2, "a"), ("me", 3, "b"), ("me", 4, None)]:
        rig.outbox(owner=owner).add("vote", data, key=key)
    rig.kill()
    outbox = rig.outbox()
    outbox.add("vote", 5, key="a")
    assert (waiting(outbox), len(rig.kept)) == ([3, 4, 5], 4)


def test_a_report_replaced_in_flight_is_not_tried_again():
    outbox = (rig := Rig(silent)).outbox()
    outbox.add("vote", "old", key="a")
    outbox.flush()
    outbox.add("vote", "new", key="a")
    rig.server = accept
    rig.exchanges[0].respond(Response(503))
    rig.wait(60)
    assert rig.batches == [["old"], ["new"]]


def test_a_report_that_is_too_large_replaces_nothing():
    outbox = Rig().outbox()
    outbox.add("vote", "small", key="a")
    outbox.add("vote", "x" * 20_000, key="a")
    assert waiting(outbox) == ["small"]


def test_a_replacement_takes_the_room_of_what_it_replaces():
    outbox = (rig := Rig(silent)).outbox(capacity=2500)
    outbox.add("vote", "x" * 830)
    for letter in "ab":
        outbox.add("vote", letter * 830, key="draft")
    assert ([data[0] for data in waiting(outbox)], rig.drops) == (["x", "b"], [])


def test_a_key_that_would_not_survive_storage_is_refused():
    with pytest.raises(TypeError, match="text or a whole number"):
        Rig().outbox().add("vote", 1, key=("note", 7))
