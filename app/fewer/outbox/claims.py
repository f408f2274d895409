"""How a tab tells the others which reports it has in flight.

A claim is a courtesy, not a lock: if one is missed, a report is sent twice and counted once.
It is renewed while the request lasts, so a crashed tab's claim soon runs out. All tabs' claims
share one key, because finding a key of each would mean listing every report.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm
from fewer.text import from_json, to_json

if TYPE_CHECKING:
    from typing import Any

    from fewer.host import Host
    from fewer.outbox.storage import PrefixedStorage

KEY = "claims"
LASTS = 5
RENEW_EVERY = 2


class Claims:
    def __init__(self, host: Host, storage: PrefixedStorage) -> None:
        self._clock = host.clock
        self._storage = storage
        self._tab = host.new_id()
        self._mine: list[str] = []
        self._alarm = Alarm(host.clock, self._renew)

    def hold(self, keys: list[str]) -> None:
        """Claim these, and no others."""
        self._mine = keys
        self._renew()

    def of_others(self) -> set[str]:
        return {key for claim in self._standing().values() for key in claim["keys"]}

    def any_at_all(self) -> bool:
        """Counting those that have run out, since a frozen tab cannot renew its own."""
        return self._storage.get(KEY) is not None

    def _standing(self) -> dict[str, Any]:
        """Other tabs' claims that have not run out."""
        now = self._clock.epoch_ms()
        try:
            return {
                tab: {"at": claim["at"], "keys": [str(key) for key in claim["keys"]]}
                for tab, claim in (from_json(self._storage.get(KEY)) or {}).items()
                if tab != self._tab and abs(now - claim["at"]) < LASTS * 1000
            }
        except (AttributeError, KeyError, TypeError):
            return {}

    def _renew(self) -> None:
        self._alarm.stop()
        claims = self._standing()
        if self._mine:
            claims[self._tab] = {"at": self._clock.epoch_ms(), "keys": self._mine}
            self._alarm.ring_by(self._clock.now() + RENEW_EVERY)
        if claims:
            self._storage.set(KEY, to_json(claims))
        else:
            self._storage.remove(KEY)
