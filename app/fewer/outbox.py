"""Reports wait here, and leave together.

What always holds:

- A report is in storage before `add` returns. If storage refuses it, it is sent at once.
- It leaves storage only when the server has answered for its id, or when `on_drop` is told.
- It may be delivered twice, so the server must apply each id once.
- Its `at` is above that of every report known before it, whatever the wall clock does.
- It is sent only by a tab whose owner made it.

This file decides *when* reports become due. `courier` gets the due ones to the server, and
`backlog` keeps them meanwhile.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from fewer.backlog import Backlog, Entry
from fewer.courier import Courier
from fewer.host import Alarm, Host
from fewer.lanes import Buffer, Lane
from fewer.shelf import Shelf
from fewer.text import to_json

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from fewer.backlog import Report
    from fewer.batcher import Call
    from fewer.courier import ReadResults
    from fewer.messages import Request

LARGEST_REPORT = 16 * 1024
# How long past its lane's age another tab's report may wait before this tab sends it.
GRACE = 5


class Outbox:
    """A durable queue of reports for one `owner`, shared by every tab that uses its `name`.

    `endpoint` is a URL, which is sent `{"reports": […]}`, or a function from reports to a
    `Request`. The reply is `{"results": [{"id": …, "status": …}]}`, or whatever
    `read(response, reports)` turns into that list.

    `on_change(report, waiting)` tells of each report that starts or stops waiting, in any tab.
    `on_drop(report, reason)` tells of each that is given up.
    """

    def __init__(
        self,
        host: Host,
        endpoint: str | Callable[[list[Report]], Request],
        *,
        name: str = "",
        owner: str = "",
        lanes: Sequence[Lane] = (),
        read: ReadResults | None = None,
        on_change: Callable[[Report, bool], None] | None = None,
        on_drop: Callable[[Report, str], None] | None = None,
        capacity: int = 1024 * 1024,
    ) -> None:
        if not name:
            if not isinstance(endpoint, str):
                raise ValueError("An outbox whose endpoint is a function needs a name.")
            name = host.base_url + endpoint
        self.owner = owner
        self.capacity = capacity
        self.buffers = [Buffer(lane) for lane in lanes or [Lane("reports")]]
        self._host = host
        self._on_change = on_change
        self._on_drop = on_drop
        self._news: list[tuple[Any, Report, Any]] = []
        self._made = False  # Until then, a callback could not yet use this outbox.
        self._alarm = Alarm(host.clock, self._check_deadlines)
        self._adopt_at: dict[str, float] = {}  # Other tabs' reports, and when they are overdue.
        shelf = Shelf(host.storage, name)
        self._backlog = Backlog(host, shelf, self._found, self._gone, self._corrupt)
        self._courier = Courier(
            host, shelf, endpoint, read, self._backlog.confirm, self._empty_lanes, self._answered
        )
        host.on("hidden", lambda: self.flush("hidden"))
        host.on("leave", lambda: self._try_once("leave"))
        host.on("online", lambda: self._try_once("online"))
        host.on("visible", self._backlog.scan)
        host.on("resume", lambda: self._start(resumed=True))
        host.clock.call_later(0, self._start)
        self._backlog.scan()
        self._made = True

    def add(self, kind: str, data: Any, *, lane: str = "", after: int = 0) -> Report:
        """Queue a report in `lane`, else in the lane named `kind`, else in the first.

        Its `at` will be above `after`: pass the `at` of whatever it is meant to replace.
        """
        buffer = self._buffer(lane or kind)
        if lane and buffer.lane.name != lane:
            raise ValueError(f"There is no lane named {lane}.")
        report = {
            "id": self._host.new_id(),
            "kind": kind,
            "owner": self.owner,
            "at": self._next_at(after),
            "data": json.loads(to_json(data)),  # A copy, so that what is sent is what was stored.
        }
        entry = Entry(report, buffer.lane.name)
        if entry.size > LARGEST_REPORT:
            self._tell_drop(report, "too large")
        elif not self._make_room(entry):
            self._tell_drop(report, "outbox full")
        else:
            self._backlog.put(entry)
            buffer.add(entry, self._host.clock.now())
            self._host.trace("report", kind=kind, lane=entry.lane)
            self._tell_change(entry, True)
            if not entry.stored:
                self.flush("no storage")
            elif buffer.full:
                self.flush("size")
            else:
                self._alarm.ring_by(buffer.deadline)
        return report

    def flush(self, cause: str = "asked") -> None:
        """Send every lane's reports, as soon as any backoff allows."""
        self._courier.deliver(self._empty_lanes(), cause)

    def board(self) -> Call | None:
        """The waiting reports as a call that the caller must send and settle; see `Batcher`."""
        return self._courier.board()

    def waiting(self) -> list[Report]:
        """The owner's unanswered reports, from every tab, oldest first."""
        return sorted([entry.report for entry in self._owned()], key=lambda report: report["at"])

    @property
    def latest(self) -> int:
        """The highest `at` that any tab has used."""
        return self._backlog.latest

    def forget(self, owner: str | None = None) -> None:
        """Drop all of an owner's reports, as when they delete their data."""
        self._backlog.scan()
        self._drop(self._owned(owner), "forgotten")
        self._backlog.restore(lambda found: self._drop(self._owned(owner, found), "forgotten"))

    def _next_at(self, after: int) -> int:
        return max(self._host.clock.epoch_ms(), self._backlog.latest + 1, after + 1)

    def _start(self, resumed: bool = False) -> None:
        """A page load sends whatever earlier pages left behind. Its own reports can wait."""
        self._pass_on_news()
        self._backlog.scan()
        if resumed or self._adopt_at:
            self._try_once("load", self._owned())
        self._backlog.restore(self._restored)

    def _restored(self, found: list[Entry]) -> None:
        owned = self._owned(among=found)
        if owned:
            self._try_once("load", owned)

    def _try_once(self, cause: str, adopted: Sequence[Entry] = ()) -> None:
        for entry in adopted:
            self._adopt_at.pop(entry.key, None)
        self._courier.deliver(list(adopted) + self._empty_lanes(), cause, insist=True)

    def _check_deadlines(self) -> None:
        now = self._host.clock.now()
        overdue = [key for key, time in self._adopt_at.items() if time <= now]
        for key in overdue:
            del self._adopt_at[key]
        if overdue:
            self._courier.deliver([self._backlog.entries[key] for key in overdue], "adopted")
        if any(buffer.entries and buffer.deadline <= now for buffer in self.buffers):
            self.flush("timeout")
        deadlines = [buffer.deadline for buffer in self.buffers if buffer.entries]
        deadlines.extend(self._adopt_at.values())
        if deadlines:
            self._alarm.ring_by(min(deadlines))

    def _empty_lanes(self) -> list[Entry]:
        return [entry for buffer in self.buffers for entry in buffer.empty()]

    def _buffer(self, name: str) -> Buffer:
        for buffer in self.buffers:
            if buffer.lane.name == name:
                return buffer
        return self.buffers[0]

    def _owned(self, owner: str | None = None, among: list[Entry] | None = None) -> list[Entry]:
        owner = self.owner if owner is None else owner
        entries = self._backlog.entries.values() if among is None else among
        return [entry for entry in entries if entry.report["owner"] == owner]

    def _make_room(self, new: Entry) -> bool:
        """Drop the oldest reports, expendable ones first, and never a kept one for those."""
        limit = self.capacity - self._backlog.space_for(new)
        if self._backlog.size <= limit:
            return True
        expendable = {buffer.lane.name for buffer in self.buffers if buffer.lane.expendable}
        spare = list(self._backlog.entries.values())
        if new.lane in expendable:
            spare = [entry for entry in spare if entry.lane in expendable]
        if self._backlog.size - sum(map(self._backlog.space_for, spare)) > limit:
            return False
        while self._backlog.size > limit and spare:
            victim = min(spare, key=lambda e: (e.lane not in expendable, e.report["at"]))
            spare.remove(victim)
            if self._backlog.confirm(victim):
                self._drop([victim], "outbox full")
        return True

    def _answered(self, delivered: list[Entry], rejected: list[tuple[Entry, str]]) -> None:
        for entry in self._backlog.remove(delivered):
            self._gone(entry)
        for entry, reason in rejected:
            self._drop([entry], reason)

    def _drop(self, entries: list[Entry], reason: str) -> None:
        for entry in self._backlog.remove(entries):
            self._gone(entry)
            self._tell_drop(entry.report, reason)

    def _found(self, entry: Entry) -> None:
        if entry.report["owner"] == self.owner:
            overdue = self._host.clock.now() + self._buffer(entry.lane).lane.age + GRACE
            self._adopt_at[entry.key] = overdue
            self._alarm.ring_by(overdue)
            self._tell_change(entry, True)

    def _gone(self, entry: Entry) -> None:
        self._adopt_at.pop(entry.key, None)
        self._courier.withdraw(entry)
        buffered = self._buffer(entry.lane).entries
        if entry in buffered:
            buffered.remove(entry)
        self._tell_change(entry, False)

    def _corrupt(self, text: str) -> None:
        self._tell_drop({"id": "", "kind": "", "owner": "", "at": 0, "data": text}, "corrupt")

    def _tell_change(self, entry: Entry, waiting: bool) -> None:
        if entry.report["owner"] == self.owner:
            self._news.append((self._on_change, entry.report, waiting))
            self._pass_on_news()

    def _tell_drop(self, report: Report, reason: str) -> None:
        self._host.trace("drop", kind=report.get("kind"), reason=reason)
        self._news.append((self._on_drop, report, reason))
        self._pass_on_news()

    def _pass_on_news(self) -> None:
        while self._made and self._news:
            self._host.call(*self._news.pop(0))
