"""A small blocking client for scripts, on CPython or in a Pyodide worker.

    client = Client("http://127.0.0.1:8000")
    jobs = client.get("/api/search?q=nurse")["jobs"]

Under Pyodide it goes through `pyodide-http`, which is synchronous XHR: never use it on a
page's main thread. MicroPython has no `urllib`.

Batches and polls are the real `Batcher` and `Poller`, run to their end on a host that sleeps.
"""

import sched
import string
import sys
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterable
from contextlib import suppress
from http.client import HTTPException
from typing import Any

from fewer.batcher import Batcher
from fewer.host import Host
from fewer.messages import Request, Response
from fewer.poller import Poller
from fewer.text import from_json, to_json

BUSY = (429, 503)


class RequestFailed(Exception):
    """The server answered with an error, with something that is not JSON, or not at all."""

    def __init__(self, response: Response) -> None:
        super().__init__("The reply is not JSON." if response.ok else response.problem)
        self.response = response


class Client:
    """Calls a JSON API, and keeps its cookies from one call to the next."""

    def __init__(
        self, base_url: str, *, headers: dict[str, str] | None = None, timeout: float = 30
    ) -> None:
        if not base_url.startswith(("http://", "https://")):
            raise ValueError("The base URL must start with http:// or https://.")
        self.base_url = base_url.rstrip("/")
        self.headers = dict(headers or {})
        self.timeout = timeout
        self._open = _worker_opener() if sys.platform == "emscripten" else _socket_opener()

    def get(self, url: str) -> Any:
        return self.request("GET", url)

    def post(self, url: str, body: Any) -> Any:
        return self.request("POST", url, body)

    def put(self, url: str, body: Any) -> Any:
        return self.request("PUT", url, body)

    def request(self, method: str, url: str, body: Any = None) -> Any:
        """The reply's JSON. Raises `RequestFailed` for anything but a 2xx."""
        return self._send(Request(method, url, body)).body

    def batch(
        self, urls: Iterable[str], endpoint: str = "/api/batch", **options: Any
    ) -> list[Response]:
        """Read several URLs together. Each has its own status. `options` are `Batcher`'s."""
        script = _Script(self._answer)
        script.base_url = self.base_url
        batcher = Batcher(script, endpoint, **options)
        calls = [batcher.get(url) for url in urls]
        script.run()
        return [call.response or Response(0) for call in calls]

    def poll(self, url: str, ids: Iterable[str], **options: Any) -> dict[str, Any]:
        """Every id's result, once all have settled or stalled. `options` are `Poller`'s.

        A busy server is waited for. Any other failure raises, as does a reply that needs `read`.
        """
        results: dict[str, Any] = {}
        script = _Script(self._send_unless_busy)
        Poller(script, url, results.update, **options).watch(ids)
        script.run()
        return results

    def _answer(self, request: Request) -> Response:
        try:
            return self._send(request)
        except RequestFailed as failure:
            return Response(0) if failure.response.ok else failure.response

    def _send_unless_busy(self, request: Request) -> Response:
        try:
            return self._send(request)
        except RequestFailed as failure:
            if failure.response.status not in BUSY:
                raise
            return failure.response

    def _send(self, request: Request) -> Response:
        if not request.url.startswith("/"):
            raise ValueError(f"The URL must be a path that starts with /, not {request.url!r}.")
        url = self.base_url + urllib.parse.quote(request.url, safe=string.punctuation)
        headers, data = self.headers | request.headers, None
        if request.body is not None:
            headers = {"Content-Type": "application/json"} | headers
            data = to_json(request.body).encode()
        # The poller lengthens a request's timeout by as long as it asks to be held.
        held = request.timeout - Request(request.method, url).timeout
        outgoing = urllib.request.Request(url, data, headers, method=request.method)
        try:
            with self._open(outgoing, self.timeout + held) as reply:
                text = reply.read().decode(errors="replace").strip()
        except (OSError, HTTPException) as error:
            raise RequestFailed(Response(0)) from error
        response = Response(reply.status, from_json(text), dict(reply.headers))
        if not response.ok or (response.body is None and text not in ("", "null")):
            raise RequestFailed(response)
        return response


Opener = Callable[[urllib.request.Request, float], Any]


class _AnyStatus(urllib.request.HTTPErrorProcessor):
    """Hands back every reply. Following a redirect would drop a body or pass on a secret header."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


def _socket_opener() -> Opener:
    opener = urllib.request.build_opener(urllib.request.HTTPCookieProcessor, _AnyStatus)
    return lambda request, timeout: opener.open(request, timeout=timeout)


def _worker_opener() -> Opener:
    """Here cookies, redirects and timeouts are the browser's."""
    import pyodide_http
    from pyodide.ffi import JsException

    pyodide_http.patch_urllib()

    def open_url(request: urllib.request.Request, timeout: float) -> Any:
        try:
            reply = urllib.request.urlopen(request)
        except JsException as error:
            raise OSError(str(error)) from error
        reply.chunked = False  # The browser has joined the chunks, but left their header.
        return reply

    return open_url


class _Script(Host):
    """A host with no page and no storage, whose `run` sleeps from one timer to the next."""

    def __init__(self, send: Callable[[Request], Response]) -> None:
        nothing: Any = None
        super().__init__(self, self._transport, nothing, nothing)
        self._send = send
        self._timers = sched.scheduler(time.monotonic, time.sleep)

    def run(self) -> None:
        self._timers.run()

    def now(self) -> float:
        return time.monotonic()

    def epoch_ms(self) -> int:
        return int(time.time() * 1000)

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Callable[[], None]:
        timer = self._timers.enter(seconds, 0, callback)

        def cancel() -> None:
            with suppress(ValueError):  # It has already run.
                self._timers.cancel(timer)

        return cancel

    def show_error(self, error: Exception) -> None:
        raise error

    def _transport(
        self, request: Request, on_reply: Callable[[Response], None]
    ) -> Callable[[], None]:
        return self.call_later(0, lambda: on_reply(self._send(request)))
