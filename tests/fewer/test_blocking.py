"""The blocking client on CPython, against a server on loopback."""

import json
import socket
from types import SimpleNamespace

import pytest
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route, Router

from fewer import blocking, every
from fewer.asgi import BatchEndpoint
from fewer.blocking import Client, RequestFailed
from tests.sites import serving

PENDING, READY = {"state": "pending"}, {"state": "ready"}


class Time:
    """The `time` module, with a sleep that only moves the clock."""

    now = 0.0

    def monotonic(self):
        return self.now

    time = monotonic

    def sleep(self, seconds):
        self.now += seconds


async def echo(request):
    body = await request.body()
    return JSONResponse(
        {
            "method": request.method,
            "query": dict(request.query_params),
            "headers": dict(request.headers),
            "body": json.loads(body) if body else None,
        }
    )


@pytest.fixture(scope="module")
def server():
    """`requests` records what arrives, and a test sets `results` to answer polls."""
    server = SimpleNamespace(requests=[], results=None)
    routes = BatchEndpoint(
        Router(
            [
                Route("/api/echo", echo, methods=["GET", "POST", "PUT", "DELETE"]),
                Route("/api/results", lambda request: server.results(request)),
                Route("/api/login", Response(None, 204, {"Set-Cookie": "pass=1; HttpOnly"})),
                Route("/api/gone", JSONResponse({"detail": "It has gone."}, 410)),
                Route("/api/portal", HTMLResponse("<h1>Sign in to the Wi-Fi</h1>")),
                Route("/api/moved", RedirectResponse("/api/echo", 302)),
                Route("/api/cut", Response("[1", headers={"Content-Length": "9"})),
            ]
        )
    )

    async def app(scope, receive, send):
        server.requests.append(scope["path"])
        await routes(scope, receive, send)

    with serving(app) as server.url:
        yield server


@pytest.fixture
def client(server):
    server.requests.clear()
    return Client(server.url + "/", headers={"X-Key": "secret"})


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(blocking, "time", Time())
    return blocking.time


@pytest.fixture
def polls(server, clock):
    """Sets the server's answer to a function of the ids, and gives the polls as they arrive."""

    def answer_with(answer):
        seen = []

        def results(request):
            ids = request.query_params["ids"].split(",")
            seen.append(SimpleNamespace(time=clock.now, ids=ids, headers=request.headers))
            reply = answer(ids)
            return reply if isinstance(reply, Response) else JSONResponse(reply)

        server.results = results
        return seen

    return answer_with


def failure(call, *arguments):
    with pytest.raises(RequestFailed) as caught:
        call(*arguments)
    return caught.value.response.status, str(caught.value)


@pytest.mark.parametrize("method", ["post", "put"])
def test_a_body_travels_as_json_with_the_clients_headers(client, method):
    seen = getattr(client, method)("/api/echo", {"name": "Zoë 🌻"})
    assert (seen["method"], seen["body"]) == (method.upper(), {"name": "Zoë 🌻"})
    assert seen["headers"]["content-type"] == "application/json"
    assert seen["headers"]["x-key"] == "secret"


def test_a_url_may_be_typed_as_in_an_address_bar(client):
    assert client.get("/api/echo?q=café au lait&r=c%2B%2B")["query"] == {
        "q": "café au lait",
        "r": "c++",
    }


def test_each_client_keeps_its_own_cookies(client):
    assert client.get("/api/login") is None
    assert client.get("/api/echo")["headers"]["cookie"] == "pass=1"
    assert client.batch(["/api/echo"] * 2)[1].body["headers"]["cookie"] == "pass=1"
    assert "cookie" not in Client(client.base_url).get("/api/echo")["headers"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("/api/gone", (410, "It has gone.")),
        ("/api/nothing", (404, "The server answered 404.")),
        ("/api/portal", (200, "The reply is not JSON.")),
        ("/api/moved", (302, "The server answered 302.")),
        ("/api/cut", (0, "The server could not be reached.")),
    ],
)
def test_a_failure_names_its_cause(client, url, expected):
    assert failure(client.get, url) == expected


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_no_answer_is_status_0(listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        client = Client(f"http://127.0.0.1:{port.getsockname()[1]}", timeout=0.05)
        assert failure(client.get, "/")[0] == 0
        assert [response.status for response in client.batch(["/a", "/b"])] == [0, 0]


def test_a_malformed_address_is_refused(client):
    with pytest.raises(ValueError, match="http://"):
        Client("127.0.0.1:8000")
    with pytest.raises(ValueError, match="starts with /"):
        client.get("api/echo")


def test_a_batch_is_one_request_with_a_status_for_each_url(server, client):
    first, second = client.batch(["/api/echo?n=1", "/api/gone"])
    assert (first.body["query"], second.problem) == ({"n": "1"}, "It has gone.")
    assert server.requests == ["/api/batch"]


def test_the_base_urls_path_goes_before_each_part_of_a_batch(server):
    responses = Client(server.url + "/api").batch(["/echo", "/gone"], endpoint="/batch")
    assert [response.status for response in responses] == [200, 410]


def test_a_long_batch_is_split_and_keeps_its_order(server, client):
    responses = client.batch(f"/api/echo?n={n}" for n in range(120))
    assert [int(response.body["query"]["n"]) for response in responses] == list(range(120))
    assert server.requests == ["/api/batch"] * 3


def test_polls_follow_fibonacci_and_ask_only_for_what_is_pending(client, clock, polls):
    ready_at = {"a": 2, "b": 10}
    seen = polls(lambda ids: {i: READY if clock.now >= ready_at[i] else PENDING for i in ids})
    assert client.poll("/api/results", ["a", "b"]) == {"a": READY, "b": READY}
    assert [poll.time for poll in seen] == [0, 1, 2, 4, 7, 12]
    assert [poll.ids for poll in seen] == [["a", "b"]] * 3 + [["b"]] * 3
    assert seen[4].headers["prefer"] == "wait=5"
    assert clock.now == 12


def test_what_is_pending_after_a_last_poll_is_stalled(client, polls):
    seen = polls(lambda ids: {"found": {"a": 0}})
    options = {"read": lambda body: body["found"], "schedule": every(4), "patience": 10}
    assert client.poll("/api/results", ["a", "b"], **options) == {"a": 0, "b": {"state": "stalled"}}
    assert [poll.time for poll in seen] == [0, 4, 8, 10]


def test_many_ids_are_asked_for_a_hundred_at_a_time(client, polls):
    seen = polls(lambda ids: dict.fromkeys(ids, READY))
    assert len(client.poll("/api/results", [str(n) for n in range(250)])) == 250
    assert [len(poll.ids) for poll in seen] == [100, 100, 50]


def test_a_poll_waits_for_a_busy_server(client, clock, polls):
    seen = polls(
        lambda ids: {"a": READY} if clock.now else Response(None, 429, {"Retry-After": "20"})
    )
    assert client.poll("/api/results", ["a"]) == {"a": READY}
    assert [poll.time for poll in seen] == [0, 20]


def test_any_other_failed_poll_raises_at_once(client, clock):
    assert failure(client.poll, "/api/gone", ["a"]) == (410, "It has gone.")
    assert clock.now == 0


def test_an_error_in_read_reaches_the_caller(client, polls):
    polls(lambda ids: {})
    with pytest.raises(KeyError, match="found"):
        client.poll("/api/results", ["a"], read=lambda body: body["found"])


@pytest.mark.parametrize(
    ("reply", "hint"),
    [
        ({"scores": {"a": PENDING}}, r"read=lambda body: body\['scores'\]"),
        ({"items": [{"id": "a", "state": "ready"}]}, "Pass read"),
    ],
)
def test_a_reply_with_its_results_elsewhere_raises_at_once_and_names_read(
    client, clock, polls, reply, hint
):
    polls(lambda ids: reply)
    with pytest.raises(ValueError, match=hint):
        client.poll("/api/results", ["a"])
    assert clock.now == 0
