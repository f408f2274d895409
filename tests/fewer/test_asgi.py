from contextlib import closing

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from fewer.asgi import BatchEndpoint


async def echo(request):
    if request.headers.get("authorization") != "open sesame":
        return PlainTextResponse("Who?", 401)
    body = await request.body()
    return JSONResponse([request.path_params["word"], dict(request.query_params), body.decode()])


APP = Starlette(
    routes=[
        Route("/api/echo/{word}", echo, methods=["GET", "PUT"]),
        Route("/api/crash", lambda request: 1 / 0),
        Route("/api/stream", lambda request: StreamingResponse(iter(["a", "b"]))),
        Route("/api/garbled", Response("{", media_type="application/json")),
        Route("/secret", PlainTextResponse("secret")),
    ]
)


@pytest.fixture
def client():
    app = BatchEndpoint(APP, limit=4, max_bytes=1000)
    with closing(TestClient(app, headers={"authorization": "open sesame"})) as client:
        yield client


def answers(client, *parts):
    requests = [{"id": str(n), **part} for n, part in enumerate(parts)]
    responses = client.post("/api/batch", json={"requests": requests}).json()["responses"]
    assert [each["id"] for each in responses] == [each["id"] for each in requests]
    return [(each["status"], each["body"]) for each in responses]


def test_each_part_is_a_request_with_the_batchs_credentials(client):
    assert answers(
        client,
        {"url": "/api/echo/caf%C3%A9?q=c%2B%2B&r=🙂"},
        {"url": "/api/echo/x", "method": "PUT", "body": {"n": 1}},
        {"url": "/api/echo/x", "headers": {"Authorization": "none"}},
        {"url": "/api/stream"},
    ) == [
        (200, ["café", {"q": "c++", "r": "🙂"}, ""]),
        (200, ["x", {}, '{"n": 1}']),
        (401, "Who?"),
        (200, "ab"),
    ]


@pytest.mark.parametrize(("url", "status"), [("/api/crash", 500), ("/api/garbled", 200)])
def test_a_part_that_goes_wrong_spoils_no_other(client, url, status):
    parts = answers(client, {"url": url}, {"url": "/api/stream"})
    assert [each[0] for each in parts] == [status, 200]


@pytest.mark.parametrize(
    "part",
    [
        {"url": "/secret"},
        {"url": "/api/../secret"},
        {"url": "/api/%2e%2e/secret"},
        {"url": "http://127.0.0.1/api/stream"},
        {"url": "//127.0.0.1/api/stream"},
        {"url": "/api/%62atch/?x", "method": "POST"},
        {"url": "/api/stream\r\nX: y"},
        {"url": 7},
        {"url": "/api/stream", "method": ["GET"]},
        {"url": "/api/stream", "headers": {"X-Forwarded-For": "127.0.0.2"}},
        {"url": "/api/stream", "headers": {"Accept": "a\r\nb"}},
    ],
)
def test_a_part_cannot_reach_or_claim_what_it_should_not(client, part):
    [(status, body)] = answers(client, part)
    assert status == body["status"] in (400, 405)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ([], 422, "list named requests"),
        ({"requests": [{"url": "/api/stream"}]}, 422, "needs an id"),
        ({"requests": [{"id": "1"}] * 2}, 422, "same id"),
        ({"requests": [{}] * 5}, 413, "4 requests, not 5"),
        ("x" * 1000, 413, "1,000 bytes"),
    ],
    ids=range(5),
)
def test_a_bad_batch_is_refused_with_its_cause(client, body, status, cause):
    reply = client.post("/api/batch", json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True)


def test_a_form_cannot_post_a_batch(client):
    reply = client.post(
        "/api/batch", content='{"requests": []}', headers={"content-type": "text/plain"}
    )
    assert reply.status_code == 415
