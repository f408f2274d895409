"""The faults that lie between a page and the API, and a record of the requests that met them."""

import asyncio
import logging
import time
from collections import deque
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from devserver.channel import Channel
from devserver.faults import Faults
from fewer.asgi import Refusal

# uvicorn logs an error for what `_lose_reply` does on purpose.
logging.getLogger("uvicorn.error").addFilter(
    lambda record: "without completing response" not in record.getMessage()
)


class NetworkFaults:
    def __init__(self, app: ASGIApp, channel: Channel) -> None:
        self.seen: deque[dict[str, Any]] = deque(maxlen=1000)
        self._app = app
        self._channel = channel

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.seen.append({"at": time.time(), "method": scope["method"], "path": scope["path"]})
        faults = self._channel.faults
        if faults.latency:
            await asyncio.sleep(faults.latency)
        if faults.unavailable:
            raise _refusal(503, "unavailable", faults)
        if faults.rate_limited:
            raise _refusal(429, "rate_limited", faults)
        if faults.held_polls_off:
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"prefer"]
        if faults.lost_replies:
            await self._lose_reply(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _lose_reply(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Announce a body and disconnect. With no reply at all, a browser would ask again."""

        async def discard(message: Message) -> None:
            pass

        await self._app(scope, receive, discard)
        headers = [(b"content-length", b"1")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})


def _refusal(status: int, fault: str, faults: Faults) -> Refusal:
    headers = {"Retry-After": str(faults.retry_after)} if faults.retry_after else {}
    return Refusal(status, f"The dev server's fault “{fault}” is on.", headers)
