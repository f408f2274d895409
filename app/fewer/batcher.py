"""Calls made in the same turn of the event loop leave as one request.

Every call is settled exactly once, with a `Response`, whatever happens to its batch.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm, Host
from fewer.messages import PART_HEADERS, Request, Response

if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    from fewer.host import OnReply
    from fewer.outbox import Outbox


class Call:
    """A response to come. Await it, or hand `then` a function."""

    def __init__(self, host: Host, request: Request) -> None:
        self.request = request
        self.response: Response | None = None
        self._host = host
        self._waiters: list[OnReply] = []

    def then(self, on_reply: OnReply) -> Call:
        if self.response is None:
            self._waiters.append(on_reply)
        else:
            self._host.call(on_reply, self.response)
        return self

    def settle(self, response: Response) -> None:
        self.response = response
        while self._waiters:
            self._host.call(self._waiters.pop(0), response)

    async def _wait(self) -> Response:
        import asyncio  # Only programs that await pay for it.

        settled = asyncio.Event()
        self.then(lambda _: settled.set())
        await settled.wait()
        assert self.response is not None
        return self.response

    def __await__(self) -> Generator[Any, None, Response]:
        return self._wait().__await__()

    def __iter__(self) -> Any:  # What MicroPython's `await` looks for.
        return self._wait()


class Batcher:
    """Gathers calls, and matches their answers by id.

    `endpoint` is a URL, which is sent `{"requests": parts}`, or a function from those parts to
    a `Request`. The reply is `{"responses": […]}`, or whatever `read` turns into that list.
    Reports waiting in the outbox `carry` ride along, ahead of the calls.
    """

    def __init__(
        self,
        host: Host,
        endpoint: str | Callable[[list[dict[str, Any]]], Request],
        *,
        read: Callable[[Any], list[dict[str, Any]]] | None = None,
        carry: Outbox | None = None,
        limit: int = 50,
    ) -> None:
        if limit < 2:
            raise ValueError("A batch's limit must be at least 2.")
        self.carry = carry
        self._host = host
        self._endpoint = endpoint
        self._read = read or _read_responses
        self._limit = limit
        self._calls: list[Call] = []
        self._alarm = Alarm(host.clock, self.flush)

    def get(self, url: str) -> Call:
        return self.send(Request("GET", url))

    def send(self, request: Request) -> Call:
        call = Call(self._host, request)
        self._calls.append(call)
        self._alarm.ring_by(self._host.clock.now())
        return call

    def flush(self) -> None:
        """Send the gathered calls now, without waiting for the turn to end."""
        self._alarm.stop()
        calls, self._calls = self._calls, []
        rider = self.carry.board() if calls and self.carry else None
        if rider:
            calls.insert(0, rider)
        for call in calls:
            if not _can_be_a_part(call.request):
                self._send([call])
        calls = [call for call in calls if _can_be_a_part(call.request)]
        for start in range(0, len(calls), self._limit):
            self._send(calls[start : start + self._limit])

    def _send(self, calls: list[Call]) -> None:
        self._host.trace("batch", urls=[call.request.url for call in calls])
        if len(calls) == 1:
            self._host.send(calls[0].request, calls[0].settle)
            return
        request = self._host.call(self._request, calls)
        if request is None:
            self._receive(calls, Response(0))
            return
        request.keepalive = calls[0].request.keepalive
        request.timeout = max(call.request.timeout for call in calls)
        self._host.send(request, lambda response: self._receive(calls, response))

    def _request(self, calls: list[Call]) -> Request:
        origin_and_path = self._host.base_url.split("://")[-1]
        root = "".join(origin_and_path.partition("/")[1:])
        parts = [_part(str(number), root, call.request) for number, call in enumerate(calls, 1)]
        if isinstance(self._endpoint, str):
            return Request("POST", self._endpoint, {"requests": parts})
        return self._endpoint(parts)

    def _receive(self, calls: list[Call], response: Response) -> None:
        answers = {}
        parts = None
        if response.ok and response.body is not None:
            parts = self._host.call(self._read, response.body)
        for part in parts if isinstance(parts, list) else ():
            if isinstance(part, dict) and isinstance(part.get("status"), int):
                headers = part.get("headers")
                answers[str(part.get("id"))] = Response(
                    part["status"], part.get("body"), headers if isinstance(headers, dict) else None
                )
        # A batch's failure is each call's failure, but its success says nothing of any one.
        unanswered = Response(0) if response.ok else response
        for number, call in enumerate(calls, 1):
            call.settle(answers.get(str(number), unanswered))


def _can_be_a_part(request: Request) -> bool:
    is_path = request.url.startswith("/") and not request.url.startswith("//")
    return is_path and all(name.lower() in PART_HEADERS for name in request.headers)


def _part(part_id: str, root: str, request: Request) -> dict[str, Any]:
    part: dict[str, Any] = {"id": part_id, "method": request.method, "url": root + request.url}
    if request.body is not None:
        part["body"] = request.body
    if request.headers:
        part["headers"] = request.headers
    return part


def _read_responses(body: Any) -> Any:
    return body.get("responses") if isinstance(body, dict) else None
