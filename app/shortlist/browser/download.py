"""Saving a file from the server. A plain link would never say that it had failed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js
from pyscript.ffi import is_none, to_js

from fewer import Response
from fewer.text import from_json

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Host

TIMEOUT_SECONDS = 120
# A browser may ask where to save the file before it reads it.
KEPT_SECONDS = 600


def download(
    host: Host, url: str, headers: dict[str, str], on_finished: Callable[[Response], None]
) -> None:
    """Only a reply that names a file is saved, which a proxy's own page does not."""

    def answered(reply: Any) -> None:
        disposition = reply.headers.get("content-disposition")
        if not reply.ok:
            reply.text().then(lambda text: finish(reply.status, from_json(text)), failed)
        elif is_none(disposition):
            finish(0)
        else:
            reply.blob().then(lambda blob: save(blob, disposition.split('"')[1]), failed)

    def save(blob: Any, name: str) -> None:
        anchor = js.document.createElement("a")
        anchor.href, anchor.download = js.URL.createObjectURL(blob), name
        anchor.click()
        host.clock.call_later(KEPT_SECONDS, lambda: js.URL.revokeObjectURL(anchor.href))
        finish(200)

    def failed(error: Any) -> None:
        finish(0)

    def finish(status: int, body: Any = None) -> None:
        host.call(on_finished, Response(status, body))

    options = {"headers": headers, "signal": js.AbortSignal.timeout(TIMEOUT_SECONDS * 1000)}
    js.fetch(url, to_js(options)).then(answered, failed)
