"""One backoff for all tabs, kept in storage and timed by each on its own steady clock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import from_json, to_json

if TYPE_CHECKING:
    from fewer.host import Host
    from fewer.outbox.storage import PrefixedStorage

KEY = "backoff"
LONGEST = 60
# Tabs that learn of a backoff from storage come back a little after it, and not together.
STAGGER = 1.0


class Backoff:
    """Full jitter: after n failures, a wait of anything up to 2ⁿ seconds, or `LONGEST`."""

    def __init__(self, host: Host, storage: PrefixedStorage) -> None:
        self.failures = 0
        self._host = host
        self._storage = storage
        self._text: str | None = None
        self._ends = self._demand_ends = host.clock.now()

    def ends(self, demanded_only: bool = False) -> float:
        """When sending may resume; or only when the server's `Retry-After` runs out."""
        text = self._storage.get(KEY, on_error=self._text)
        if text != self._text:
            self._adopt(text)
        return self._demand_ends if demanded_only else self._ends

    def fail(self, retry_after: float) -> None:
        now = self._host.clock.now()
        demanded = max(retry_after, self.ends(demanded_only=True) - now, 0)
        self.failures += 1
        wait = demanded + self._host.random() * min(LONGEST, 1 << min(self.failures, 10))
        self._ends, self._demand_ends = now + wait, now + demanded
        since = self._host.clock.epoch_ms()
        text = to_json(
            {"failures": self.failures, "since": since, "wait": wait, "demanded": demanded}
        )
        if self._storage.set(KEY, text):
            self._text = text
        self._host.trace("backoff", seconds=wait, failures=self.failures)

    def succeed(self) -> None:
        now = self._host.clock.now()
        if self.ends(demanded_only=True) <= now and self.failures:
            self._storage.remove(KEY)
            self._text = self._storage.get(KEY)
            self.failures, self._ends = 0, now

    def _adopt(self, text: str | None) -> None:
        self._text = text
        now = self._host.clock.now()
        shared = from_json(text)
        try:
            # If the wall clock has stepped back, the wait starts afresh rather than growing.
            began = now - max(0, self._host.clock.epoch_ms() - shared["since"]) / 1000
            ends = began + shared["wait"] + self._host.random() * STAGGER
            self._demand_ends = max(self._demand_ends, began + shared["demanded"])
            self.failures = int(shared["failures"])
        except (KeyError, TypeError, ValueError):
            self.failures, ends = 0, now
        self._ends = max(ends, self._demand_ends)
