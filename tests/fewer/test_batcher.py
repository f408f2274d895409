import asyncio

import pytest

from fewer import Batcher, Request, Response
from fewer.testing import FakeBrowser


def echo(request):
    """Answers each part with its URL, last first."""
    if request.url != "/batch":
        return Response(200, request.url)
    parts = [{"id": p["id"], "status": 200, "body": p["url"]} for p in request.body["requests"]]
    return Response(200, {"responses": parts[::-1]})


def run(server, urls, **options):
    browser = FakeBrowser(server)
    batcher = Batcher(browser.open(), "/batch", **options)
    calls = [batcher.get(url) for url in urls]
    browser.clock.advance(60)
    return [exchange.request for exchange in browser.exchanges], [call.response for call in calls]


def test_calls_in_one_turn_leave_together_and_are_matched_by_id():
    sent, replies = run(echo, ["/a", "/b", "/c"])
    assert [request.url for request in sent] == ["/batch"]
    assert [reply.body for reply in replies] == ["/a", "/b", "/c"]


def test_a_lone_call_goes_as_itself():
    [request], [reply] = run(echo, ["/a"])
    assert (request.method, request.url, reply.body) == ("GET", "/a", "/a")


def test_a_long_batch_is_split():
    urls = [f"/{n}" for n in range(7)]
    sent, replies = run(echo, urls, limit=4)
    assert [len(request.body["requests"]) for request in sent] == [4, 3]
    assert [reply.body for reply in replies] == urls


def test_a_failed_or_missing_part_spoils_only_its_own_call():
    parts = [
        {"id": "3", "status": 200},
        "junk",
        {"id": "1", "status": 404},
        {"id": "9", "status": 200},
    ]
    _, replies = run(lambda request: Response(200, {"responses": parts}), ["/a", "/b", "/c"])
    assert [reply.status for reply in replies] == [404, 0, 200]


@pytest.mark.parametrize(
    ("reply", "status"),
    [(Response(503), 503), (Response(200), 0), (Response(200, {"responses": 1}), 0), (None, 0)],
)
def test_every_call_is_settled_whatever_happens_to_the_batch(reply, status):
    _, replies = run(lambda request: reply, ["/a", "/b"])
    assert [reply.status for reply in replies] == [status, status]


def test_one_callers_exception_is_shown_and_strands_no_other():
    browser = FakeBrowser(echo)
    tab, heard = browser.open(), []
    tab.errors = []
    batcher = Batcher(tab, "/batch")
    batcher.get("/a").then(lambda reply: 1 / 0)
    batcher.get("/b").then(lambda reply: heard.append(reply.body))
    browser.clock.advance()
    assert (heard, len(tab.errors)) == (["/b"], 1)


def test_a_part_keeps_its_method_body_and_headers():
    browser = FakeBrowser(echo)
    batcher = Batcher(browser.open(), "/batch")
    batcher.send(Request("PUT", "/a", {"n": 1}, {"If-Match": "x"}))
    batcher.get("/b")
    batcher.flush()
    assert browser.exchanges[0].request.body["requests"] == [
        {"id": "1", "method": "PUT", "url": "/a", "body": {"n": 1}, "headers": {"If-Match": "x"}},
        {"id": "2", "method": "GET", "url": "/b"},
    ]


def test_a_call_can_be_awaited():
    async def main():
        browser = FakeBrowser(echo)
        call = Batcher(browser.open(), "/batch").get("/a")
        asyncio.get_running_loop().call_soon(browser.clock.advance)
        return await call

    assert asyncio.run(main()).body == "/a"


def test_parts_get_the_base_urls_path_and_what_cannot_be_a_part_goes_alone():
    browser = FakeBrowser(echo)
    tab = browser.open()
    tab.base_url = "https://api.example/v1"
    batcher = Batcher(tab, "/batch")
    batcher.send(Request("GET", "/own", headers={"X-Key": "k"}))
    for url in ("/a", "https://other.example/b", "/c"):
        batcher.get(url)
    batcher.flush()
    sent = [exchange.request for exchange in browser.exchanges]
    assert [request.url for request in sent] == ["/own", "https://other.example/b", "/batch"]
    assert [part["url"] for part in sent[-1].body["requests"]] == ["/v1/a", "/v1/c"]


def test_an_async_callback_is_run_and_its_exception_shown():
    browser = FakeBrowser(echo)
    tab = browser.open()
    tab.errors = []

    async def on_reply(reply):
        raise LookupError(reply.body)

    async def main():
        Batcher(tab, "/batch").get("/a").then(on_reply)
        browser.clock.advance()
        await asyncio.sleep(0)

    asyncio.run(main())
    assert [str(error) for error in tab.errors] == ["/a"]
