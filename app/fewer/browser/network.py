"""Requests, through `fetch`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js
from pyscript.ffi import to_js

from fewer.browser.values import decode, to_python
from fewer.messages import STREAM, Request, Response, header_in
from fewer.text import to_json

if TYPE_CHECKING:
    from typing import Any

    from fewer.host import Cancel, Host, OnReply

_bytes_from_hex = js.Function.new(
    "hex", "return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16))"
)


def fetch(host: Host, request: Request, on_reply: OnReply) -> Cancel:
    controller = js.AbortController.new()
    options: dict[str, Any] = {
        "method": request.method,
        "headers": host.headers_for(request),
        "keepalive": request.keepalive,
        "credentials": host.credentials,
        "signal": controller.signal,
    }
    if request.sends_json:
        options["body"] = to_json(request.body)
        if header_in(options["headers"], "content-type") is None:
            options["headers"]["Content-Type"] = "application/json"
    elif isinstance(request.body, bytes):
        options["body"] = _bytes_from_hex(request.body.hex())
    elif request.body is not None:
        options["body"] = request.body
    answered = False

    def on_head(reply: Any) -> None:
        headers = to_python(js.Object.fromEntries(reply.headers))

        def on_end(text: str) -> None:
            nonlocal answered
            answered = True
            on_reply(Response(reply.status, decode(text), headers, bool(reply.redirected)))

        if request.on_line and reply.status == 200 and STREAM in headers.get("content-type", ""):
            reader = reply.body.pipeThrough(js.TextDecoderStream.new()).getReader()
            read_lines(reader, "", on_end)
        else:
            reply.text().then(on_end, on_failure)

    def read_lines(reader: Any, unfinished: str, on_end: Any) -> None:
        def on_chunk(chunk: Any) -> None:
            lines = (unfinished + ("\n" if chunk.done else chunk.value)).split("\n")
            for line in lines[:-1]:
                host.call(request.on_line, decode(line))
            if chunk.done:
                on_end("")
            else:
                read_lines(reader, lines[-1], on_end)

        reader.read().then(on_chunk, on_failure)

    def on_failure(error: Any) -> None:
        on_reply(Response(0))

    def abort() -> None:
        if not answered:
            controller.abort()

    url = host.base_url + request.url if request.url.startswith("/") else request.url
    js.fetch(url, to_js(options)).then(on_head, on_failure)
    return abort
