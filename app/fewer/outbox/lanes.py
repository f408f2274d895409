"""Lanes say how long reports may wait. Buffers apply that to the reports that are waiting."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fewer.outbox.store import Entry


class Lane:
    """Flush at `size` reports, `quiet` seconds after the newest, or `age` after the oldest.

    When the outbox is full, reports in `expendable` lanes are dropped before any others.
    """

    def __init__(
        self, name: str, size: int = 4, quiet: float = 5, age: float = 15, expendable: bool = False
    ) -> None:
        if size < 1 or quiet < 0 or age < 0:
            raise ValueError("A lane needs a size of at least 1, and times of at least 0.")
        self.name = name
        self.size = size
        self.quiet = quiet
        self.age = age
        self.expendable = expendable


class Buffer:
    """The reports that this tab has put in one lane since its last flush."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane
        self.entries: list[Entry] = []
        self.deadline = 0.0
        self._first = 0.0

    def add(self, entry: Entry, now: float) -> None:
        if not self.entries:
            self._first = now
        self.entries.append(entry)
        self.deadline = min(now + self.lane.quiet, self._first + self.lane.age)

    @property
    def full(self) -> bool:
        return len(self.entries) >= self.lane.size

    def empty(self) -> list[Entry]:
        entries, self.entries = self.entries, []
        return entries
