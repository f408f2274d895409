"""The page's half of Background Sync. `fewer/sync.js` is the service worker's half.

The worker can read only the mirror, so the page leaves there what it needs to send reports:

    sync        {"url": …, "headers": …, "credentials": …, "owner": …, "retryAt": …}

The worker writes a `done:ID` for each report that it delivers, and the end of any `Retry-After`
as `retry-at`. It holds the outbox's lock while it sends. Times are milliseconds since the epoch.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.messages import LONGEST_RETRY_AFTER, Request
from fewer.text import from_json, to_json

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.host import Host
    from fewer.outbox.backoff import Backoff
    from fewer.outbox.owner import Owner
    from fewer.outbox.store import ReportStore

SETTINGS = "sync"
RETRY_AT = "retry-at"


class BackgroundSync:
    def __init__(
        self, host: Host, store: ReportStore, owner: Owner, backoff: Backoff, url: str
    ) -> None:
        self.requested = ""  # The settings with which the worker was last asked for.
        self._host = host
        self._store = store
        self._owner = owner
        self._backoff = backoff
        self._url = url
        self._prefix = store.storage.prefix

    def update(self, only_if_changed: bool = False) -> None:
        """Ask for the worker if reports wait, and otherwise leave it no credentials."""
        host = self._host
        if not self._owner.is_signed_in():
            return
        if not self._store.has_any_of(self._owner.name):
            self.cancel()
            return
        wait = self._backoff.ends(demanded_only=True) - host.clock.now()
        settings = {
            "url": host.full_url(self._url),
            "headers": host.headers_for(Request("POST", self._url, {})),
            "credentials": host.credentials,
            "owner": self._owner.name,
            "retryAt": host.clock.epoch_ms() + int(wait * 1000) if wait > 0 else 0,
        }
        text = to_json(settings)
        if not (only_if_changed and text == self.requested):
            host.mirror.set(self._prefix + SETTINGS, text)
            host.request_sync(self._prefix)
            self.requested = text

    def cancel(self) -> None:
        self._host.mirror.remove(self._prefix + SETTINGS)
        self.requested = ""

    def take_over(self, on_ready: Callable[[], None]) -> None:
        """Wait for the worker to stop, then learn what it has sent and been told."""

        def loaded(values: dict[str, str]) -> None:
            retry_at = from_json(values.get(self._prefix + RETRY_AT))
            if isinstance(retry_at, int):
                self._host.mirror.remove(self._prefix + RETRY_AT)
                wait = (retry_at - self._host.clock.epoch_ms()) / 1000
                if wait > 0:
                    self._backoff.fail(min(wait, LONGEST_RETRY_AFTER))

        def restored(found: object) -> None:
            unlock()
            on_ready()

        def locked() -> None:
            self._host.mirror.load(self._prefix + RETRY_AT, loaded)
            self._store.restore(restored)

        unlock = self._host.lock(self._prefix, locked)
