"""Text that outlives the page, in localStorage."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fewer import Host


class StoredText:
    """Where storage is blocked or full, the text lasts only as long as this object."""

    def __init__(self, host: Host, key: str) -> None:
        self.key = key
        self._storage = host.storage
        self._refused: str | None = None

    def get(self) -> str | None:
        try:
            return self._storage.get(self.key) if self._refused is None else self._refused
        except OSError:
            return None

    def set(self, text: str | None) -> None:
        """None removes it."""
        self._refused = None
        try:
            if text is None:
                self._storage.remove(self.key)
            else:
                self._storage.set(self.key, text)
        except OSError:
            self._refused = text
