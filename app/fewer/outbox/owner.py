"""Whether a request sent now would carry the credentials of the outbox's owner.

The owner who signed in last has them. In one tab, all of a host's requests have the same
credentials. Between tabs they share cookies, unless the host has an `Authorization` of its own.
An outbox that names no owner takes no part.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.messages import header_in
from fewer.text import to_json

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.host import Host, Listeners
    from fewer.outbox.storage import PrefixedStorage

KEY = "owner"


class Owner:
    """`on_change` is called when someone signs in, in this tab or another."""

    def __init__(
        self,
        host: Host,
        storage: PrefixedStorage,
        listeners: Listeners,
        on_change: Callable[[], None],
    ) -> None:
        self.name = self._last_in_tab = ""
        self._host = host
        self._storage = storage
        self._on_change = on_change
        self._stored: str | None = None
        listeners.add("sign-in", self._signed_in)
        listeners.add("storage", self._storage_changed)

    def sign_in(self, name: str) -> None:
        self.name = self._last_in_tab = name
        if not self._storage.set(KEY, to_json(name)):
            self._storage.remove(KEY)
        self._stored = self._storage.get(KEY)  # Someone else, if storage is failing.
        self._host.emit("sign-in", self, name)

    def is_signed_in(self) -> bool:
        if self.name == "":
            return True
        if self._last_in_tab != self.name:
            return False
        if header_in(self._host.headers, "authorization") is not None:
            return True
        last = self._storage.get(KEY)
        return last is None or last == self._stored or last == to_json(self.name)

    def forget(self, name: str) -> None:
        if self._storage.get(KEY) == to_json(name):
            self._storage.remove(KEY)

    def _signed_in(self, source: Owner, name: str) -> None:
        if source is not self:
            self._last_in_tab = name
            self._on_change()

    def _storage_changed(self, full_key: str | None) -> None:
        if full_key in (None, self._storage.prefix + KEY):
            self._on_change()
