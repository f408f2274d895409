"""The server half of the batcher: a batch endpoint for any ASGI app.

    app = BatchEndpoint(app, path="/api/batch", prefix="/api/")

Each part is handed to the wrapped app as a request of its own, with the batch's credentials,
so it passes whatever checks a direct request passes there. Parts run one after another: a read
sees the writes before it, and a batch takes no more of the server at once than a single call.
"""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Callable, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote

from fewer.messages import PART_HEADERS, PART_METHODS
from fewer.text import from_json

Scope = MutableMapping[str, Any]
Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]

# The batch's headers that describe its own body or timing, and so are not passed on.
OWN_HEADERS = (
    b"accept-encoding",
    b"content-encoding",
    b"content-length",
    b"content-type",
    b"prefer",
    b"transfer-encoding",
)
# A part's headers that are not passed back. Its cookies are set by the batch's reply.
UNPASSED_HEADERS = ("content-length", "set-cookie", "transfer-encoding")

log = logging.getLogger(__name__)


@dataclass
class Answer:
    """A whole response, in memory."""

    status: int
    body: bytes = b""
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    batchable: bool = True  # False for a part that was refused here, and might do better alone.

    async def send_to(self, send: Send) -> None:
        headers = [*self.headers, (b"content-length", b"%d" % len(self.body))]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})


class Refusal(Exception):
    """A request that will not be served, and why."""

    def __init__(self, status: int, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail
        self.headers = dict(headers or {})

    def answer(self) -> Answer:
        """The RFC 9457 problem reply."""
        title = HTTPStatus(self.status).phrase
        body = {"type": "about:blank", "title": title, "status": self.status, "detail": self.detail}
        headers = {"content-type": "application/problem+json", **self.headers}
        pairs = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        return Answer(self.status, json.dumps(body).encode(), pairs)


class BatchEndpoint:
    """Answers `POST path`, and passes every other request to `app`."""

    def __init__(
        self,
        app: App,
        *,
        path: str = "/api/batch",
        prefix: str = "/api/",
        limit: int = 50,
        max_bytes: int = 256 * 1024,
    ) -> None:
        self.app = app
        self.path = path
        self.prefix = prefix
        self.limit = limit
        self.max_bytes = max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != self.path or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        try:
            parts = self._parts(scope, await read_body(receive, self.max_bytes))
        except Refusal as refusal:
            await refusal.answer().send_to(send)
            return
        scope["fewer.batch"] = len(parts)
        answers = [await self._run(scope, part) for part in parts]
        responses = [_response(p["id"], a) for p, a in zip(parts, answers, strict=True)]
        headers = [(b"content-type", b"application/json")]
        headers += [h for a in answers for h in a.headers if h[0].lower() == b"set-cookie"]
        text = json.dumps({"responses": responses}, ensure_ascii=False, separators=(",", ":"))
        await Answer(200, text.encode(errors="backslashreplace"), headers).send_to(send)

    def _parts(self, scope: Scope, body: bytes) -> list[dict[str, Any]]:
        # Another site's form can post text, but not JSON; so this also stops forged batches.
        content_type = dict(scope["headers"]).get(b"content-type", b"")
        if content_type.split(b";")[0].strip().lower() != b"application/json":
            raise Refusal(415, "A batch must be sent as application/json.")
        try:
            batch = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise Refusal(400, f"The batch is not JSON: {error}") from None
        parts = batch.get("requests") if isinstance(batch, dict) else None
        if not isinstance(parts, list):
            raise Refusal(422, "A batch needs a list named requests.")
        if len(parts) > self.limit:
            raise Refusal(413, f"A batch may hold {self.limit} requests, not {len(parts)}.")
        if not all(isinstance(part, dict) and isinstance(part.get("id"), str) for part in parts):
            raise Refusal(422, "Each request in a batch needs an id, as text.")
        if len({part["id"] for part in parts}) < len(parts):
            raise Refusal(422, "Two requests in the batch have the same id.")
        return parts

    async def _run(self, scope: Scope, part: dict[str, Any]) -> Answer:
        method, url, headers = part.get("method", "GET"), part.get("url"), part.get("headers", {})
        try:
            self._check(method, url, headers)
        except Refusal as refusal:
            return replace(refusal.answer(), batchable=False)
        return await subrequest(self.app, scope, method, str(url), part.get("body"), headers)

    def _check(self, method: object, url: object, headers: object) -> None:
        if method not in PART_METHODS:
            raise Refusal(405, f"The method must be one of {', '.join(PART_METHODS)}.")
        if not isinstance(url, str) or not url.isprintable():
            raise Refusal(400, "The url must be printable text.")
        path = unquote(url.partition("?")[0])
        if not path.startswith(self.prefix) or re.search(r"//|\\|/\.\.?(/|$)", path):
            raise Refusal(400, f"The url must be a plain path under {self.prefix}.")
        if path.rstrip("/") == self.path:
            raise Refusal(400, "A batch cannot hold a batch.")
        if not isinstance(headers, dict) or not all(
            name.lower() in PART_HEADERS and isinstance(v, str) and v.isascii() and v.isprintable()
            for name, v in headers.items()
        ):
            raise Refusal(400, f"A part may set only these headers: {', '.join(PART_HEADERS)}.")


async def read_body(receive: Receive, max_bytes: int) -> bytes:
    """A request's body, refused as soon as it passes `max_bytes`."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Refusal(400, "The request ended early.")
        body += message.get("body", b"")
        if len(body) > max_bytes:
            raise Refusal(413, f"The body is over the limit of {max_bytes:,} bytes.")
        if not message.get("more_body"):
            return bytes(body)


async def subrequest(
    app: App,
    parent: Scope,
    method: str,
    url: str,
    body: Any = None,
    headers: Mapping[str, str] | None = None,
) -> Answer:
    """Call `app` in this process, on behalf of the request `parent`."""
    content = b"" if body is None else json.dumps(body).encode()
    own = {name.lower().encode(): value.encode() for name, value in (headers or {}).items()}
    if content:
        own |= {b"content-type": b"application/json", b"content-length": b"%d" % len(content)}
    inherited = [h for h in parent["headers"] if h[0] not in OWN_HEADERS and h[0] not in own]
    path, _, query = url.partition("?")
    scope = {
        **parent,
        "method": method,
        "path": unquote(path),
        "raw_path": quote(path, safe="/%").encode(),
        "query_string": quote(query, safe="&=%+,").encode(),
        "headers": [*inherited, *own.items()],
        "state": dict(parent.get("state", {})),
        "fewer.part": True,
    }
    unread: list[Message] = [{"type": "http.request", "body": content}]
    answer, finished = Answer(500), asyncio.Event()

    async def receive() -> Message:
        if unread:
            return unread.pop()
        await finished.wait()
        return {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            answer.status, answer.headers = message["status"], list(message.get("headers", []))
        elif message["type"] == "http.response.body":
            answer.body += message.get("body", b"")
            if not message.get("more_body"):
                finished.set()

    try:
        await app(scope, receive, send)
    except Exception:
        log.exception("%s %s failed", method, path)
    return answer if finished.is_set() else Refusal(500, "This request failed.").answer()


def _response(part_id: str, answer: Answer) -> dict[str, Any]:
    """A body is passed on as JSON if that is what it is, and otherwise as text, with its type."""
    headers = {k.decode("latin-1").lower(): v.decode("latin-1") for k, v in answer.headers}
    body = answer.body.decode(errors="replace") or None
    content_type = headers.pop("content-type", "text/plain")
    if body and content_type.partition(";")[0].endswith(("/json", "+json")):
        body = from_json(body)
    elif body:
        headers["content-type"] = content_type
    response: dict[str, Any] = {"id": part_id, "status": answer.status, "body": body}
    if passed_on := {name: headers[name] for name in headers if name not in UNPASSED_HEADERS}:
        response["headers"] = passed_on
    if not answer.batchable:
        response["batchable"] = False
    return response
