"""A `fewer.Host` on asyncio: real HTTP, a cookie, and a clock that can run fast."""

import asyncio
import json
import random
import ssl
import time
import uuid
from collections.abc import Callable
from copy import copy
from functools import cache

import httpx

from fewer import Host, Request, Response
from fewer.messages import STREAM

Cancel = Callable[[], None]


def http_client(url: str, headers: dict[str, str]) -> httpx.AsyncClient:
    """One browser's cookies and connections. It uses no proxy, and leaves timeouts to its caller.

    Do not share one among many visitors: httpx looks through its whole pool for each request.
    """
    return httpx.AsyncClient(
        base_url=url,
        headers=headers,
        verify=_certificates(),
        trust_env=False,
        timeout=None,
        limits=httpx.Limits(keepalive_expiry=60),
    )


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than many requests do, so every client shares them."""
    return ssl.create_default_context()


class FastClock:
    """Timers run `speed` times as fast. The wall clock stays true, as the server's does."""

    def __init__(self, speed: float) -> None:
        self._speed = speed
        self._loop = asyncio.get_running_loop()
        self._stopped = False

    def now(self) -> float:
        return self._loop.time() * self._speed

    def epoch_ms(self) -> int:
        return round(time.time() * 1000)

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Cancel:
        return self._loop.call_later(seconds / self._speed, self._run, callback).cancel

    def stop(self) -> None:
        self._stopped = True

    def _run(self, callback: Callable[[], None]) -> None:
        if not self._stopped:
            callback()


class MemoryStorage:
    """Serves as localStorage, and as its mirror."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    def get(self, key: str) -> str | None:
        return self._values.get(key)

    def set(self, key: str, value: str) -> None:
        self._values[key] = value

    def remove(self, key: str) -> None:
        self._values.pop(key, None)

    def keys(self) -> list[str]:
        return list(self._values)

    def load(self, prefix: str, on_loaded: Callable[[dict[str, str]], None]) -> None:
        found = {key: value for key, value in self._values.items() if key.startswith(prefix)}
        asyncio.get_running_loop().call_soon(on_loaded, found)


class Tab(Host):
    """Exceptions from callbacks are kept in `errors`."""

    clock: FastClock
    streams = True

    def __init__(self, url: str, headers: dict[str, str], speed: float = 1) -> None:
        super().__init__(FastClock(speed), self._transport, MemoryStorage(), MemoryStorage())
        self.requests = 0
        self.errors: list[Exception] = []
        self._http = http_client(url, headers)
        self._speed = speed
        self._unanswered: set[asyncio.Task[None]] = set()

    @property
    def cookie(self) -> str:
        """What the server has set, as a Cookie header has it."""
        return "; ".join(f"{name}={value}" for name, value in self._http.cookies.items())

    def new_id(self) -> str:
        return str(uuid.uuid4())

    def random(self) -> float:
        return random.random()

    def show_error(self, error: Exception) -> None:
        self.errors.append(error)

    def send(self, request: Request, on_reply: Callable[[Response], None]) -> Cancel:
        # The server is no faster for this clock being so.
        slower = copy(request)
        slower.timeout *= self._speed
        return super().send(slower, on_reply)

    async def close(self) -> None:
        self.clock.stop()
        for task in self._unanswered:
            task.cancel()
        await asyncio.gather(*self._unanswered, return_exceptions=True)
        await self._http.aclose()

    def _transport(self, request: Request, on_reply: Callable[[Response], None]) -> Cancel:
        async def exchange() -> None:
            on_reply(await self._exchange(request))

        def abort() -> None:
            task.cancel()

        self.requests += 1
        task = asyncio.create_task(exchange())
        self._unanswered.add(task)
        task.add_done_callback(self._unanswered.discard)
        return abort

    async def _exchange(self, request: Request) -> Response:
        try:
            async with self._http.stream(
                request.method, request.url, json=request.body, headers=request.headers
            ) as reply:
                kind = reply.headers.get("Content-Type", "").partition(";")[0]
                if request.on_line and kind == STREAM:
                    async for line in reply.aiter_lines():
                        self.call(request.on_line, json.loads(line) if line else None)
                    return Response(reply.status_code, None, dict(reply.headers))
                await reply.aread()
            body = reply.json() if kind.endswith("json") else None
            return Response(reply.status_code, body, dict(reply.headers))
        except (httpx.RequestError, ValueError):
            return Response(0)
