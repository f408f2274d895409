"""How a tab tells the others which reports it has in flight.

A claim is a courtesy, not a lock: if one is missed, a report is sent twice and counted once.
It is renewed while the request lasts, so a crashed tab's claim soon runs out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm
from fewer.text import from_json, to_json

if TYPE_CHECKING:
    from fewer.host import Host
    from fewer.shelf import Shelf

CLAIM = "claim:"
LASTS = 5
RENEW_EVERY = 2


class Claims:
    def __init__(self, host: Host, shelf: Shelf) -> None:
        self._clock = host.clock
        self._shelf = shelf
        self._key = CLAIM + host.new_id()
        self._mine: list[str] = []
        self._alarm = Alarm(host.clock, self._renew)

    def hold(self, keys: list[str]) -> None:
        """Claim these, and no others."""
        self._mine = keys
        self._renew()

    def of_others(self) -> set[str]:
        claimed: set[str] = set()
        for key in self._shelf.under(CLAIM):
            if key == self._key:
                continue
            claim = from_json(self._shelf.get(key))
            try:
                if abs(self._clock.epoch_ms() - claim["at"]) < LASTS * 1000:
                    claimed.update(claim["keys"])
                    continue
            except (KeyError, TypeError):
                pass
            self._shelf.remove(key)
        return claimed

    def _renew(self) -> None:
        self._alarm.stop()
        if self._mine:
            self._shelf.set(self._key, to_json({"at": self._clock.epoch_ms(), "keys": self._mine}))
            self._alarm.ring_by(self._clock.now() + RENEW_EVERY)
        else:
            self._shelf.remove(self._key)
