"""Polling for slow results, on a schedule that stretches out.

Polls keep to a grid of ticks. Each asks the server to hold its answer until the next tick, so
a server that can do so answers the moment the last result exists, and one that cannot is
simply polled. Either way there is at most one request a tick, and never two at once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm, Host
from fewer.messages import Request, Response
from fewer.schedules import fibonacci
from fewer.text import quote

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from fewer.host import Cancel
    from fewer.schedules import Schedule

# A poll later than this (after a slow reply, or a hidden page) moves the grid along with it.
SLACK = 0.5
LONGEST_ID_LIST = 4000


class Poller:
    """Asks for results by id until each is settled.

    `endpoint` is a URL, which gets `?ids=a,b`, or a function from ids to a `Request`. The reply
    is `{id: result}`, or whatever `read` turns into that. An id stays pending while its result
    is missing or `{"state": "pending"}`. `on_results` gets the others; after `patience`
    seconds it gets `{"state": "stalled"}` for the rest.
    """

    def __init__(
        self,
        host: Host,
        endpoint: str | Callable[[list[str]], Request],
        on_results: Callable[[dict[str, Any]], None],
        *,
        read: Callable[[Any], dict[str, Any]] | None = None,
        schedule: Schedule = fibonacci,
        hold: int = 25,
        patience: float = 600,
        limit: int = 100,
    ) -> None:
        self.schedule = schedule
        self.hold = hold
        self.pending: list[str] = []
        self._host = host
        self._endpoint = endpoint
        self._on_results = on_results
        self._read = read
        self._patience = patience
        self._limit = limit
        self._alarm = Alarm(host.clock, self._wake)
        self._abort: Cancel | None = None
        self._unasked: list[str] = []  # Ids of this tick that did not fit in its first request.
        self._polls = 0
        self._next_tick = self._deadline = self._not_before = host.clock.now()
        self._last = False
        for event in ("visible", "online", "resume"):
            host.on(event, self._wake)

    def watch(self, ids: Iterable[str]) -> None:
        """Poll for these too. Any that are new restart the schedule."""
        listed = list(ids)
        if isinstance(ids, str) or not all(isinstance(each, str) for each in listed):
            raise TypeError("watch takes a list of ids, each of them text.")
        known = set(self.pending)
        before = len(known)
        for each in listed:
            if each not in known:
                known.add(each)
                self.pending.append(each)
        if len(known) > before:
            self._stop()
            self._polls = 0
            self._next_tick = self._host.clock.now()
            self._alarm.ring_by(self._next_tick)

    def cancel(self) -> None:
        """Forget every pending id. A reply that is on its way is dropped."""
        self.pending = []
        self._stop()

    def _stop(self) -> None:
        self._alarm.stop()
        self._unasked = []
        if self._abort:
            self._abort()
            self._abort = None

    def _wake(self, resuming: bool = False) -> None:
        host = self._host
        if self._abort or not (self.pending and host.visible and host.online):
            return
        now = host.clock.now()
        due = max(now if self._unasked else self._next_tick, self._not_before)
        if now < due:
            self._alarm.ring_by(due)
            return
        if not self._unasked:
            self._start_tick(now)
        self._ask(now, resuming)

    def _start_tick(self, now: float) -> None:
        if self._polls == 0:
            self._deadline = now + self._patience
        tick = now if self._polls == 0 or now - self._next_tick > SLACK else self._next_tick
        self._next_tick = min(tick + self.schedule(self._polls), self._deadline)
        self._last = now >= self._deadline
        self._polls += 1
        self._unasked = list(self.pending)

    def _ask(self, now: float, resuming: bool) -> None:
        count = length = 0
        for each in self._unasked[: self._limit]:
            length += len(quote(each)) + 1
            if count and length > LONGEST_ID_LIST:
                break
            count += 1
        ids, self._unasked = self._unasked[:count], self._unasked[count:]
        request = self._host.call(self._request, ids)
        if request is None:
            self._receive(ids, Response(0))
            return
        wait = 0 if self._unasked else max(0, min(self.hold, self._next_tick - now))
        if round(wait):
            request.headers["Prefer"] = f"wait={round(wait)}"
            request.timeout += wait
            if resuming:
                # The last poll was held up to this tick, so whatever has settled since is not
                # overdue: the server may go on holding, for exactly the rest of this gap.
                request.headers["Prefer"] += f", resume={round(wait * 1000)}"
        self._host.trace("poll", number=self._polls, ids=ids, wait=round(wait))
        self._abort = self._host.send(request, lambda response: self._receive(ids, response))

    def _request(self, ids: list[str]) -> Request:
        if isinstance(self._endpoint, str):
            return Request("GET", with_ids(self._endpoint, ids))
        return self._endpoint(ids)

    def _receive(self, ids: list[str], response: Response) -> None:
        clock = self._host.clock
        self._abort = None
        self._not_before = clock.now() + response.retry_after(clock.epoch_ms())
        if not response.ok:
            self._unasked = []
        settled = self._settled(ids, response)
        if self._last and not self._unasked:
            for each in self.pending:
                settled.setdefault(each, {"state": "stalled"})
        self.pending = [each for each in self.pending if each not in settled]
        self._host.trace("polled", status=response.status, settled=len(settled))
        polls = self._polls
        if settled:
            self._host.call(self._on_results, settled)
        if self._polls == polls:  # Unless the callback restarted the schedule.
            held = "wait" in response.headers.get("preference-applied", "")
            self._wake(resuming=held and clock.now() - self._next_tick < SLACK)

    def _settled(self, ids: list[str], response: Response) -> dict[str, Any]:
        results = response.body if response.ok else None
        if results is not None and self._read:
            results = self._host.call(self._read, results)
        if not isinstance(results, dict):
            return {}
        return {each: results[each] for each in ids if is_settled(results.get(each))}


def is_settled(result: Any) -> bool:
    if isinstance(result, dict):
        return result.get("state") != "pending"
    return result is not None


def with_ids(url: str, ids: list[str]) -> str:
    return url + ("&" if "?" in url else "?") + "ids=" + ",".join(quote(each) for each in ids)
