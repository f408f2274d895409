"""A small blocking client for scripts, on CPython or in a Pyodide worker.

    client = Client("http://127.0.0.1:8000")
    jobs = client.get("/api/search?q=nurse")["jobs"]

Under Pyodide it goes through `pyodide-http`, which is synchronous XHR: never use it on a
page's main thread. MicroPython has no `urllib`.
"""

import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fewer.messages import Response
from fewer.poller import is_settled, with_ids
from fewer.schedules import fibonacci
from fewer.text import from_json, to_json


class RequestFailed(Exception):
    """The server answered with an error, or not at all."""

    def __init__(self, response: Response) -> None:
        super().__init__(response.problem)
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
        self._open: Callable[..., Any]
        if sys.platform == "emscripten":
            import pyodide_http

            pyodide_http.patch_urllib()
            self._open = urllib.request.urlopen  # The browser keeps the cookies.
        else:
            self._open = urllib.request.build_opener(urllib.request.HTTPCookieProcessor()).open

    def get(self, url: str) -> Any:
        return self.request("GET", url)

    def post(self, url: str, body: Any) -> Any:
        return self.request("POST", url, body)

    def put(self, url: str, body: Any) -> Any:
        return self.request("PUT", url, body)

    def request(self, method: str, url: str, body: Any = None) -> Any:
        """The reply's JSON. Raises `RequestFailed` for anything but a 2xx."""
        request = urllib.request.Request(self.base_url + url, headers=self.headers, method=method)
        if body is not None:
            request.data = to_json(body).encode()
            request.add_header("Content-Type", "application/json")
        try:
            try:
                reply = self._open(request, timeout=self.timeout)
            except urllib.error.HTTPError as error:
                reply = error
            with reply:
                text = reply.read().decode(errors="replace")
                response = Response(reply.status, from_json(text), dict(reply.headers))
        except OSError as error:
            raise RequestFailed(Response(0)) from error
        if not response.ok:
            raise RequestFailed(response)
        return response.body

    def batch(self, urls: Sequence[str], endpoint: str = "/api/batch") -> list[Response]:
        """Read several URLs in one request. Each has its own status."""
        parts = [{"id": str(n), "method": "GET", "url": url} for n, url in enumerate(urls)]
        answers = {
            part["id"]: Response(part["status"], part.get("body"), part.get("headers"))
            for part in self.post(endpoint, {"requests": parts})["responses"]
        }
        return [answers.get(part["id"], Response(0)) for part in parts]

    def poll(
        self,
        url: str,
        ids: Iterable[str],
        *,
        read: Callable[[Any], dict[str, Any]] = dict,
        schedule: Callable[[int], float] = fibonacci,
        patience: float = 600,
    ) -> dict[str, Any]:
        """Wait for results as `Poller` does, and return them all. A failed poll raises."""
        results: dict[str, Any] = {each: {"state": "stalled"} for each in ids}
        pending, polls = list(results), 0
        tick = start = time.monotonic()
        while pending and tick <= start + patience:
            time.sleep(max(0, tick - time.monotonic()))
            answers = read(self.get(with_ids(url, pending)))
            settled = {each: answers[each] for each in pending if is_settled(answers.get(each))}
            results |= settled
            pending = [each for each in pending if each not in settled]
            tick, polls = tick + schedule(polls), polls + 1
        return results
