"""The reports that the server has yet to answer for, and their stored form.

Each is one key, `report:ID`, in localStorage and again in the mirror. A key is written once and
removed once, never edited, which is why tabs need no lock. Its value is

    {"v": 1, "lane": "vote", "report": {"id": …, "kind": …, "owner": …, "at": …, "data": …}}

A value with a later `v` belongs to a newer release, and is left alone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import from_json, to_json

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.host import Host
    from fewer.shelf import Shelf

    Report = dict[str, Any]

VERSION = 1
REPORT = "report:"
LATEST = "latest"
FIELDS = ("id", "kind", "owner", "at", "data")


class Entry:
    """A report, and what this tab knows of its delivery."""

    def __init__(self, report: Report, lane: str, text: str | None = None) -> None:
        self.report = report
        self.lane = lane
        self.key: str = REPORT + report["id"]
        self.text = text or to_json({"v": VERSION, "lane": lane, "report": report})
        self.size = len(self.key) + len(self.text.encode())
        self.stored = False
        self.flying = False
        self.refusals = 0
        self.most_company = 0  # Once a batch is refused whole, its reports go in smaller ones.


class Backlog:
    """An index of every tab's stored reports, and of this tab's that could not be stored.

    `on_found` and `on_gone` tell of changes that this tab did not make.
    """

    def __init__(
        self,
        host: Host,
        shelf: Shelf,
        on_found: Callable[[Entry], None],
        on_gone: Callable[[Entry], None],
        on_corrupt: Callable[[str], None],
    ) -> None:
        self.entries: dict[str, Entry] = {}
        self.size = 0
        self.latest = 0  # The highest `at` that any tab is known to have used.
        self._mirror = host.mirror
        self._shelf = shelf
        self._on_found = on_found
        self._on_gone = on_gone
        self._on_corrupt = on_corrupt
        self._finished: list[set[str]] = []  # For each read of the mirror, keys removed since.
        host.on("storage", self._notice)

    def space_for(self, entry: Entry) -> int:
        """The bytes that it takes in a store, its whole key included."""
        return len(self._shelf.prefix) + entry.size

    def put(self, entry: Entry) -> None:
        entry.stored = self._shelf.set(entry.key, entry.text)
        self._mirror.set(self._shelf.prefix + entry.key, entry.text)
        self._index(entry)

    def remove(self, entries: list[Entry]) -> list[Entry]:
        """Returns those that were still waiting: one in flight may have gone meanwhile."""
        if entries:
            self._recall_latest()
            self._shelf.set(LATEST, str(self.latest))
        waiting = [self.entries[entry.key] for entry in entries if entry.key in self.entries]
        for entry in entries:
            self._shelf.remove(entry.key)
            self._unmirror(entry.key)
            self._unindex(entry.key)
        return waiting

    def confirm(self, entry: Entry) -> bool:
        """Whether `entry` still waits. Storage is the judge: another tab may have sent it."""
        if entry.stored and self._shelf.get(entry.key, on_error=entry.text) is None:
            self._refresh(entry.key, None)
        return entry.key in self.entries

    def scan(self) -> None:
        """Catch up with storage, after a time in which its events may have been missed."""
        self._recall_latest()
        for entry in list(self.entries.values()):
            self.confirm(entry)
        for key in self._shelf.under(REPORT):
            if key not in self.entries:
                self._refresh(key, self._shelf.get(key))

    def restore(self, on_restored: Callable[[list[Entry]], None]) -> None:
        """Bring back what only the mirror has, as after the browser was killed."""
        finished: set[str] = set()
        self._finished.append(finished)

        def loaded(values: dict[str, str]) -> None:
            self._finished = [other for other in self._finished if other is not finished]
            restored = []
            for full_key, text in values.items():
                key = full_key[len(self._shelf.prefix) :]
                if key in self.entries or key in finished:
                    continue
                entry = self._parse(key, text, self._unmirror)
                if entry:
                    entry.stored = self._shelf.set(key, text)
                    self._index(entry)
                    self._on_found(entry)
                    restored.append(entry)
            on_restored(restored)

        self._mirror.load(self._shelf.prefix + REPORT, loaded)

    def _notice(self, full_key: str | None) -> None:
        if full_key is None:
            self.scan()
        elif full_key.startswith(self._shelf.prefix + REPORT):
            key = full_key[len(self._shelf.prefix) :]
            known = self.entries.get(key)
            self._refresh(key, self._shelf.get(key, on_error=known.text if known else None))
        elif full_key == self._shelf.prefix + LATEST:
            self._recall_latest()

    def _refresh(self, key: str, text: str | None) -> None:
        known = self.entries.get(key)
        if known and text is None:
            self._unindex(key)
            self._on_gone(known)
        elif not known and text is not None:
            entry = self._parse(key, text, self._shelf.remove)
            if entry:
                entry.stored = True
                self._index(entry)
                self._on_found(entry)

    def _parse(self, key: str, text: str, discard: Callable[[str], None]) -> Entry | None:
        """Only a damaged copy is discarded, because the other store may have a sound one."""
        value = from_json(text)
        try:
            if value["v"] > VERSION:
                return None
            entry = Entry(value["report"], str(value["lane"]), text)
            report = entry.report
            if entry.key == key and all(name in report for name in FIELDS) and _is_at(report["at"]):
                return entry
        except (KeyError, TypeError):
            pass
        discard(key)
        self._on_corrupt(text)
        return None

    def _unmirror(self, key: str) -> None:
        self._mirror.remove(self._shelf.prefix + key)

    def _index(self, entry: Entry) -> None:
        self.entries[entry.key] = entry
        self.size += self.space_for(entry)
        self.latest = max(self.latest, entry.report["at"])

    def _unindex(self, key: str) -> None:
        if key in self.entries:
            self.size -= self.space_for(self.entries.pop(key))
        for finished in self._finished:
            finished.add(key)

    def _recall_latest(self) -> None:
        stored = from_json(self._shelf.get(LATEST))
        if _is_at(stored):
            self.latest = max(self.latest, stored)


def _is_at(value: Any) -> bool:
    """Every later report is stamped above this, so it must be a number that JSON keeps exact."""
    return isinstance(value, int) and value < 1 << 53
