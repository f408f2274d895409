"""The recovery key, which keeps queued reports and their owner together."""

from itertools import pairwise

import pytest

from fewer import Response
from fewer.testing import FakeBrowser
from shortlist.browser import identity

SLOT = "shortlist:site:key"
NEW = {"id": "new", "key": "new.signature", "site": "site"}
OLD = {"id": "old", "key": "old.signature", "site": "site"}


class Page:
    """A page that the server gave to the visitor `NEW`, in a browser that has kept `key`."""

    def __init__(self, server=lambda request: Response(200, OLD), key=OLD["key"], hung=False):
        self.browser = FakeBrowser(server)
        self.browser.mirrored = {SLOT: key} if key else {}
        self.tab = tab = self.browser.open()
        tab.database = tab.mirror
        tab.database.set_default = lambda slot, value, on_kept: tab.clock.call_later(
            0, lambda: on_kept(self.browser.mirrored.setdefault(slot, value))
        )
        if hung:
            tab.database.set_default = tab.database.load = lambda *arguments: None
        self.state = []
        identity.establish(tab, NEW, lambda *outcome: self.state.append(outcome))
        self.browser.clock.advance(300)


def test_a_first_visit_keeps_its_key_and_asks_nothing():
    page = Page(key=None)
    assert (page.state, page.browser.mirrored) == ([(NEW, "")], {SLOT: NEW["key"]})
    assert page.browser.exchanges == []


def test_a_kept_key_outranks_a_new_cookie():
    page = Page()
    assert page.state == [(OLD, "")]
    assert [each.request.body for each in page.browser.exchanges] == [{"key": OLD["key"]}]


@pytest.mark.parametrize("status", [404, 410])
def test_a_key_that_the_server_disowns_is_replaced(status):
    page = Page(lambda request: Response(status, {"status": status, "detail": "Gone."}))
    assert (page.state, page.browser.mirrored) == ([(NEW, "old")], {SLOT: NEW["key"]})


@pytest.mark.parametrize(
    "reply",
    [Response(0), Response(503), Response(404), Response(200), Response(200, {"login": "/"})],
    ids=["no answer", "an outage", "a proxy's 404", "a portal's page", "a portal's JSON"],
)
def test_no_other_reply_costs_the_visitor_their_key(reply):
    page = Page(lambda request: reply)
    assert (page.state, page.browser.mirrored) == ([], {SLOT: OLD["key"]})
    page.browser.server = lambda request: Response(200, OLD)
    page.browser.clock.advance(60)
    assert page.state == [(OLD, "")]


def test_recovery_backs_off_and_obeys_retry_after():
    assert len(Page(lambda request: Response(503)).browser.exchanges) < 30
    page = Page(lambda request: Response(429, None, {"Retry-After": "100"}))
    assert min(b.time - a.time for a, b in pairwise(page.browser.exchanges)) >= 100


def test_an_indexeddb_that_never_answers_holds_nothing_up():
    page = Page(hung=True)
    identity.keep(page.tab, "site", OLD["key"], lambda: page.state.append("kept"))
    page.browser.clock.advance(300)
    assert page.state == [(NEW, ""), "kept"]
