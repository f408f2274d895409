"""Waiting for one slow result, at one URL."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.calls import Call
from fewer.messages import Request, Response
from fewer.poller import Poller, is_settled
from fewer.schedules import fibonacci

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.host import Host
    from fewer.schedules import Schedule

STALLED = {"state": "stalled", "detail": "The result did not come in time."}


def poll(
    host: Host,
    url: str,
    until: Callable[[Any], object] = is_settled,
    *,
    on_progress: Callable[[Any], object] | None = None,
    on_error: Callable[[Response, list[str]], object] | None = None,
    schedule: Schedule = fibonacci,
    patience: float = 600,
) -> Call:
    """GET `url` until `until(body)` is true. `on_progress` gets each body before that one.

    The call also ends with a refusal that will not pass, or with status 0 after `patience`
    seconds. With `on_error`, an expired session is the app's to renew, and polling goes on.
    """

    def is_last(response: Response) -> bool:
        if response.needs_sign_in:
            return on_error is None
        if not response.ok or response.body is None:
            return response.is_lasting_refusal
        if (response.status != 202 or until is not is_settled) and host.call(until, response.body):
            return True
        host.call(on_progress, response.body)
        return False

    class OneUrl(Poller):
        def _results(self, ids: list[str], response: Response) -> dict[str, Any]:
            return {url: response} if is_last(response) else {}

    def finish(results: dict[str, Any]) -> None:
        poller.close()
        last = results.get(url)
        call.settle(last if isinstance(last, Response) else Response(0, dict(STALLED)))

    call = Call(host, Request("GET", url), on_cancel=lambda: finish({}))
    poller = OneUrl(
        host,
        lambda ids: call.request,
        finish,
        schedule=schedule,
        hold=0,
        patience=patience,
        on_error=on_error,
    )
    poller.watch([url])
    return call
