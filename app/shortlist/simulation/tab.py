"""A `fewer.Host` on asyncio: real HTTP, a cookie, and a clock that can run fast."""

import asyncio
import json
import random
import time
import uuid
from collections.abc import Callable
from copy import copy

import aiohttp

from fewer import Host, Request, Response

Cancel = Callable[[], None]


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
        return self._loop.call_later(seconds / self._speed, self._ring, callback).cancel

    def stop(self) -> None:
        self._stopped = True

    def _ring(self, callback: Callable[[], None]) -> None:
        if not self._stopped:
            callback()


class Memory:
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

    def __init__(self, http: aiohttp.ClientSession, speed: float = 1) -> None:
        super().__init__(FastClock(speed), self._transport, Memory(), Memory())
        self.cookie = ""
        self.requests = 0
        self.errors: list[Exception] = []
        self._http = http
        self._speed = speed
        self._flights: set[asyncio.Task[None]] = set()

    def new_id(self) -> str:
        return str(uuid.uuid4())

    def random(self) -> float:
        return random.random()

    def show_error(self, error: Exception) -> None:
        self.errors.append(error)

    def send(self, request: Request, on_reply: Callable[[Response], None]) -> Cancel:
        # The server is no faster for this clock being so.
        patient = copy(request)
        patient.timeout *= self._speed
        return super().send(patient, on_reply)

    async def close(self) -> None:
        self.clock.stop()
        for flight in self._flights:
            flight.cancel()
        await asyncio.gather(*self._flights, return_exceptions=True)

    def _transport(self, request: Request, on_reply: Callable[[Response], None]) -> Cancel:
        async def fly() -> None:
            on_reply(await self._exchange(request))

        def abort() -> None:
            flight.cancel()

        self.requests += 1
        flight = asyncio.create_task(fly())
        self._flights.add(flight)
        flight.add_done_callback(self._flights.discard)
        return abort

    async def _exchange(self, request: Request) -> Response:
        headers = request.headers | ({"Cookie": self.cookie} if self.cookie else {})
        try:
            async with self._http.request(
                request.method,
                request.url,
                json=request.body,
                headers=headers,
                allow_redirects=False,
            ) as reply:
                if cookie := reply.headers.get("Set-Cookie"):
                    self.cookie = cookie.partition(";")[0]
                content = await reply.read()
                body = json.loads(content) if reply.content_type.endswith("json") else None
                return Response(reply.status, body, dict(reply.headers))
        except (aiohttp.ClientError, OSError, ValueError):
            return Response(0)
