"""What a page leaves for the service worker, and learns from it."""

import json

import pytest

from fewer import Outbox, Request
from tests.fewer.outboxes import Rig, accept, add, silent, too_many, waiting

PREFIX = "fewer:%2Freports:"


def settings(rig):
    return json.loads(rig.mirrored.get(PREFIX + "sync", "null"))


def test_the_worker_has_credentials_only_while_the_owners_reports_wait():
    outbox = (rig := Rig()).outbox(background_sync=True)
    outbox.tab.headers["Authorization"] = "secret"
    assert (settings(rig), rig.sync_tags) == (None, set())
    outbox.add("vote", "a")
    assert rig.sync_tags == {PREFIX}
    assert settings(rig) == {
        "url": "https://app.example/reports",
        "headers": {"Authorization": "secret"},
        "credentials": "same-origin",
        "owner": "me",
        "retryAt": 0,
    }
    rig.wait(5)
    assert rig.mirrored == {}


@pytest.mark.parametrize(
    "ending", ["assigned", "another tab", "another page", "closed", "forgotten"]
)
def test_the_worker_is_not_left_to_send_for_someone_who_has_gone(ending):
    outbox = (rig := Rig(silent)).outbox(background_sync=True)
    outbox.add("vote", "a")
    if ending == "another page":
        outbox.tab.crash()
    {
        "assigned": lambda: setattr(outbox, "owner", "bob"),
        "closed": outbox.close,
        "forgotten": outbox.forget,
    }.get(ending, lambda: rig.outbox(owner="bob", background_sync=True))()
    outbox.tab.run(lambda: outbox.tab.emit("hidden"))
    assert settings(rig) is None


def test_the_worker_is_told_of_retry_after():
    add((rig := Rig(too_many(20))).outbox(background_sync=True), "vote", *"abcd")
    rig.wait(0)
    assert settings(rig)["retryAt"] == rig.clock.epoch_ms() + 20_000


def test_a_page_neither_resends_what_the_worker_delivered_nor_cuts_its_retry_after_short():
    outbox = (rig := Rig(silent)).outbox(background_sync=True)
    sent, _ = add(outbox, "vote", "a", "b")
    outbox.tab.crash()
    del rig.mirrored[PREFIX + "report:" + sent["id"]]
    rig.mirrored[PREFIX + "done:" + sent["id"]] = ""
    rig.mirrored[PREFIX + "retry-at"] = str(rig.clock.epoch_ms() + 20_000)
    rig.server = accept
    outbox = rig.outbox(background_sync=True)
    rig.wait(19.9)
    assert (waiting(outbox), rig.sent) == (["b"], [])
    rig.wait(3600)
    assert (rig.sent, rig.kept, rig.mirrored) == (["b"], set(), {})


def test_an_endpoint_that_needs_python_is_refused():
    with pytest.raises(ValueError, match="needs a URL"):
        Outbox(Rig().open(), lambda r: Request("POST", "/"), name="a", background_sync=True)
