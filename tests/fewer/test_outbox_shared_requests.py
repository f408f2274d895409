"""An answer that is about something else never settles a report."""

import json

import pytest

from fewer import Batcher, Request, Response
from tests.fewer.outboxes import Rig, accept, waiting

LARGE = Request("PUT", "/photo", "x" * 300_000)


def sharing(server, request=LARGE):
    rig = Rig(server)
    outbox = rig.outbox()
    outbox.add("vote", "a")
    call = Batcher(outbox.tab, "/batch", carry=outbox).send(request)
    rig.wait(0)
    return rig, call


@pytest.mark.parametrize("status", [400, 404, 413, 422])
def test_a_report_whose_shared_batch_is_refused_goes_alone_at_once(status):
    rig, call = sharing(lambda r: accept(r) if r.url == "/reports" else Response(status))
    assert (rig.drops, rig.kept, call.response.status) == ([], set(), status)


def test_a_large_batch_is_not_sent_with_keepalive_which_the_browser_would_refuse():
    rig, _ = sharing(lambda request: None)
    [exchange] = rig.exchanges
    assert len(json.dumps(exchange.request.body)) > 64 * 1024
    assert not exchange.request.keepalive


def test_a_shared_batchs_retry_after_binds_the_outbox():
    rig, _ = sharing(lambda request: Response(429, None, {"Retry-After": "20"}))
    rig.wait(19.9)
    assert rig.times == [0]


def redirected(body=None):
    response = Response(200, body)
    response.redirected = True
    return response


def all_stored(response, reports):
    return [{"id": report["id"], "status": "stored"} for report in reports]


@pytest.mark.parametrize("body", [None, {"login": "/sso"}])
def test_a_login_page_delivers_nothing_whatever_read_makes_of_it(body):
    rig = Rig(lambda request: redirected(body))
    outbox = rig.outbox(read=all_stored)
    outbox.add("vote", "a")
    rig.wait(600)
    assert (waiting(outbox), rig.drops) == (["a"], [])


def test_a_redirected_reply_that_names_the_report_delivers_it():
    rig = Rig(lambda request: redirected(accept(request).body))
    rig.outbox().add("vote", "a")
    rig.wait(60)
    assert (rig.sent, rig.kept) == (["a"], set())
