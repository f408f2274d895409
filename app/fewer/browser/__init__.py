"""The real browser as a `Host`: the one part of this library that touches JavaScript.

JS values become Python values here, and the differences between Pyodide and MicroPython end here.
No proxy is made for a timer or a request, so none can leak.
"""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING

import js
from pyscript.ffi import create_proxy, is_none, to_js

from fewer.browser.stores import IndexedDB, LocalStorage
from fewer.browser.timers import Timers
from fewer.browser.values import decode, to_python
from fewer.host import Host
from fewer.messages import Request, Response
from fewer.text import MICROPYTHON, to_json

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.host import Cancel, OnReply

_random_uuid = js.Function.new("return isSecureContext && crypto.randomUUID()")


class Browser(Host):
    """This page. Make one, and give it to each poller, outbox and batcher.

    `base_url` and `headers` go with every request. `credentials` is `fetch`'s: use `"include"`
    to send cookies to another origin.
    """

    def __init__(
        self,
        base_url: str = "",
        *,
        headers: dict[str, str] | None = None,
        credentials: str = "same-origin",
    ) -> None:
        self.base_url = base_url.rstrip("/")
        self.headers = dict(headers or {})
        self._credentials = credentials
        self.database = IndexedDB()
        super().__init__(Timers(self.call), self._fetch, LocalStorage(), self.database)
        # `online` starts true whatever `navigator.onLine` says: this page has just arrived.
        self.visible = not js.document.hidden
        self.listen(js.document, "visibilitychange", self._visibility_changed)
        self.listen(js.window, "online", lambda event: self.emit("online"))
        self.listen(js.window, "offline", lambda event: self.emit("offline"))
        self.listen(js.window, "pagehide", lambda event: self.emit("leave"))
        self.listen(js.window, "pageshow", self._page_shown)
        self.listen(js.window, "storage", self._storage_changed)

    def listen(self, target: Any, event: str, listener: Callable[[Any], Any]) -> None:
        """Listen for as long as the page lives."""

        def hear(js_event: Any) -> None:
            self.call(listener, js_event)

        target.addEventListener(event, create_proxy(hear))

    def new_id(self) -> str:
        if made := _random_uuid():
            return str(made)
        digits = "".join(f"{byte:02x}" for byte in self._random_bytes(16))
        return "-".join(
            [digits[:8], digits[8:12], "4" + digits[13:16], "8" + digits[17:20], digits[20:]]
        )

    def random(self) -> float:
        return float(js.Math.random())

    def show_error(self, error: Exception) -> None:
        text = io.StringIO()
        if MICROPYTHON:
            sys.print_exception(error, text)  # type: ignore[attr-defined]
        else:
            import traceback

            traceback.print_exception(error, file=text)
        js.console.error(text.getvalue())

    def _random_bytes(self, count: int) -> list[int]:
        values = js.crypto.getRandomValues(js.Uint8Array.new(count))
        return [int(number) for number in values.join(",").split(",")]

    def _visibility_changed(self, event: Any) -> None:
        self.emit("hidden" if js.document.hidden else "visible")

    def _page_shown(self, event: Any) -> None:
        if event.persisted:
            self.emit("resume")

    def _storage_changed(self, event: Any) -> None:
        self.emit("storage", None if is_none(event.key) else event.key)

    def _fetch(self, request: Request, on_reply: OnReply) -> Cancel:
        headers = dict(self.headers)
        headers.update(request.headers)
        options: dict[str, Any] = {
            "method": request.method,
            "keepalive": request.keepalive,
            "credentials": self._credentials,
        }
        if isinstance(request.body, (dict, list, tuple, str, int, float)):
            options["body"] = to_json(request.body)
            if not any(name.lower() == "content-type" for name in headers):
                headers["Content-Type"] = "application/json"
        elif request.body is not None:
            options["body"] = request.body  # A JS File or Blob.
        options["headers"] = headers
        controller = js.AbortController.new()
        options["signal"] = controller.signal
        answered = False

        def on_head(reply: Any) -> None:
            def on_text(text: str) -> None:
                nonlocal answered
                answered = True
                names = to_python(js.Object.fromEntries(reply.headers))
                on_reply(Response(reply.status, decode(text), names))

            reply.text().then(on_text, on_failure)

        def on_failure(error: Any) -> None:
            on_reply(Response(0))

        def abort() -> None:
            if not answered:
                controller.abort()

        url = self.base_url + request.url if request.url.startswith("/") else request.url
        js.fetch(url, to_js(options)).then(on_head, on_failure)
        return abort
