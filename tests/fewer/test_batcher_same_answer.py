"""A request gets the same answer alone or in a batch, from the real batch endpoint."""

from contextlib import closing

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse
from starlette.responses import Response as Reply
from starlette.routing import Route
from starlette.testclient import TestClient

from fewer import Batcher, Request, Response
from fewer.asgi import BatchEndpoint
from fewer.testing import FakeBrowser
from fewer.text import from_json

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


async def size(request):
    return JSONResponse(len(await request.body()) // 1000)


async def echo(request):
    return JSONResponse((await request.body()).decode())


APP = Starlette(
    routes=[
        Route("/api/list/", JSONResponse([1], headers={"X-Total": "9"})),
        Route("/api/page", PlainTextResponse("Hello")),
        Route("/api/unlabelled", PlainTextResponse("[1]")),
        Route("/api/garbled", Reply("{", media_type="application/json")),
        Route("/api/create", RedirectResponse("/api/list/", 303), methods=["POST"]),
        Route("/api/size", size, methods=["PUT"]),
        Route("/api/echo", echo, methods=["POST"]),
        Route("/elsewhere", JSONResponse("found")),
    ]
)


def answers(*requests):
    def server(request):
        body = {"json" if request.sends_json else "content": request.body}
        url = browser.exchanges[-1].url
        reply = client.request(request.method, url, headers=request.headers, **body)
        headers = dict(reply.headers)
        return Response(reply.status_code, from_json(reply.text), headers, bool(reply.history))

    with closing(TestClient(BatchEndpoint(APP, limit=4), "https://app.example")) as client:
        browser = FakeBrowser(server)
        batcher = Batcher(browser.open(), "/api/batch")
        calls = [batcher.send(request) for request in requests]
        browser.clock.advance()
    return [call.response for call in calls], [each.request for each in browser.exchanges]


@pytest.mark.parametrize(
    ("request_", "status", "body"),
    [
        (Request("get", "/api/list/#top"), 200, [1]),
        (Request("GET", "/api/list"), 200, [1]),
        (Request("HEAD", "/api/list/"), 200, None),
        (Request("GET", "/api/page"), 200, None),
        (Request("GET", "/api/unlabelled"), 200, [1]),
        (Request("GET", "/api/garbled"), 200, None),
        (Request("GET", "/api/nothing"), 404, None),
        (Request("GET", "/elsewhere"), 200, "found"),
        (Request("POST", "/api/create", {}), 200, [1]),
        (Request("PUT", "/api/size", "x" * 300_000), 200, 300),
        (Request("POST", "/api/echo", "a=1&b=2", FORM), 200, "a=1&b=2"),
        (Request("POST", "/api/echo", b"raw"), 200, "raw"),
    ],
)
def test_company_changes_no_answer(request_, status, body):
    def facts(response):
        return response.status, response.body, response.redirected, response.headers.get("x-total")

    [alone], _ = answers(request_)
    [together, *others], _ = answers(request_, *(Request("GET", f"/api/list/?{n}") for n in "ab"))
    assert facts(together) == facts(alone)
    assert (alone.status, alone.body, [each.body for each in others]) == (status, body, [[1]] * 2)


def test_a_batch_over_the_servers_limit_is_sent_in_smaller_ones_in_order():
    replies, sent = answers(*(Request("GET", f"/api/list/?{n}") for n in range(6)))
    assert [reply.status for reply in replies] == [200] * 6
    assert ["".join(p["url"][-1] for p in r.body["requests"]) for r in sent[1:]] == ["012", "345"]


def test_identical_reads_are_sent_once_and_each_caller_has_its_own_body():
    replies, sent = answers(*[Request("GET", "/api/list/")] * 3)
    replies[0].body.append(2)
    assert (len(sent), [reply.body for reply in replies]) == (1, [[1, 2], [1], [1]])


def test_a_read_after_a_write_is_sent_again_and_so_is_every_write():
    read, write = Request("GET", "/api/list/"), Request("PUT", "/api/size", 1)
    _, [batch] = answers(read, write, write, read)
    assert [part["method"] for part in batch.body["requests"]] == ["GET", "PUT", "PUT", "GET"]
