"""A report is sent only with the credentials of the person who made it."""

import pytest

from fewer import Batcher, Outbox, Response
from tests.fewer.outboxes import Rig, accept, add, silent, waiting


def refused(options=None):
    """Ann's outbox, whose report has met a 401. From now on the server takes anything."""
    rig = Rig(lambda request: Response(401))
    outbox = rig.outbox(owner="ann", **options or {})
    outbox.add("vote", "hers")
    rig.wait(20)
    rig.server, rig.exchanges = accept, []
    return rig, outbox


def test_assigning_another_owner_holds_the_first_ones_reports_until_she_is_back():
    rig, outbox = refused()
    outbox.add("view", "still in its lane")
    outbox.owner = "bob"
    outbox.add("vote", "his")
    Batcher(outbox.tab, "/batch", carry=outbox)
    rig.wait(600)
    assert (rig.sent, waiting(outbox)) == (["his"], [])
    outbox.owner = "ann"
    rig.wait(0)
    assert (rig.sent, rig.kept) == (["his", "hers", "still in its lane"], set())


def test_on_change_keeps_step_with_what_waits_for_the_owner():
    rig, outbox = refused()
    rig.server = silent
    outbox.owner = "bob"
    outbox.owner = "ann"
    assert rig.changes == [("hers", True), ("hers", False), ("hers", True)]


@pytest.mark.parametrize("name", ["/reports", "bob's own"])
def test_a_new_outbox_for_another_owner_holds_the_old_one(name):
    rig, outbox = refused()
    outbox.tab.headers = {"Authorization": "Bearer bob"}
    Outbox(outbox.tab, "/reports", name=name, owner="bob").add("vote", "his")
    rig.wait(600)
    outbox.tab.emit("hidden")
    outbox.tab.emit("leave")
    assert (rig.sent, waiting(outbox)) == (["his"], ["hers"])


def test_a_sign_in_in_another_tab_holds_her_reports_because_tabs_share_cookies():
    rig, outbox = refused()
    other = rig.outbox(owner="bob")
    rig.wait(600)
    assert (rig.sent, waiting(outbox)) == ([], ["hers"])
    other.owner = "ann"
    rig.wait(0)
    assert (rig.sent, rig.kept) == (["hers"], set())


def test_a_tab_whose_owner_was_signed_out_elsewhere_is_told_once():
    errors = []
    rig = Rig()
    outbox = rig.outbox(owner="ann", on_error=lambda response, reports: errors.append(response))
    rig.outbox(owner="bob")
    add(outbox, "vote", *range(9))
    rig.wait(600)
    assert [(each.needs_sign_in, each.problem) for each in errors] == [
        (True, "Someone else has signed in on this browser.")
    ]


def test_tabs_with_tokens_of_their_own_each_send_their_owners_reports():
    rig = Rig()
    for outbox in [rig.outbox(owner=name) for name in ("ann", "bob")]:
        outbox.tab.headers["Authorization"] = outbox.owner
        outbox.add("vote", outbox.owner)
    rig.wait(5)
    assert [each.request.headers["Authorization"] for each in rig.exchanges] == rig.sent
    assert rig.sent == ["ann", "bob"]


def test_a_request_that_fails_after_the_owner_has_changed_is_not_sent_again():
    rig = Rig(silent)
    outbox = rig.outbox(owner="ann")
    outbox.add("vote", "hers")
    outbox.flush()
    outbox.owner = "bob"
    rig.exchanges[0].respond(Response(503))
    rig.wait(600)
    assert (len(rig.exchanges), len(rig.kept)) == (1, 1)
