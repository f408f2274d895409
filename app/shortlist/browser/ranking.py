"""Asking for a list again, on the Fibonacci schedule, until its order is final."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Poller, Request
from fewer.schedules import fibonacci

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Host
    from shortlist.contract.lists import Progress

ORDER = "order"
# While jobs are being prepared, the gaps stop growing at 13 s, to keep the progress recent.
LAST_GAP_WHILE_PREPARING = 6


class RankingPoller:
    """`on_reply` gets each reply's body, the last of them `ranked`. `url` gives what to ask."""

    def __init__(
        self,
        host: Host,
        url: Callable[[], str],
        on_reply: Callable[[Any], None],
        on_stalled: Callable[[], None],
        hold: int,
    ) -> None:
        self._on_reply = on_reply
        self._on_stalled = on_stalled
        self._progress: Progress | None = None
        self._advanced = False
        self._poller = Poller(
            host,
            lambda ids: Request("GET", url()),
            self._settled,
            read=self._read,
            schedule=self._gap,
            hold=hold,
        )

    def start(self) -> None:
        self._advanced = False
        self._poller.watch([ORDER])

    def stop(self) -> None:
        self._poller.cancel()

    def close(self) -> None:
        self._poller.close()

    def _gap(self, poll: int) -> float:
        return fibonacci(min(poll, LAST_GAP_WHILE_PREPARING) if self._progress else poll)

    def _read(self, body: Any) -> dict[str, Any]:
        if body["ranked"]:
            return {ORDER: body}
        self._advanced |= self._progress is not None and body["preparing"] != self._progress
        self._progress = body["preparing"]
        self._on_reply(body)
        return {}

    def _settled(self, results: dict[str, Any]) -> None:
        if results[ORDER].get("ranked"):
            self._on_reply(results[ORDER])
        elif self._advanced:  # A large import outlasts the poller's patience.
            self.start()
        else:
            self._on_stalled()
