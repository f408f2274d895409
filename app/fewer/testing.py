"""A browser made of dictionaries, on a clock that you move by hand.

browser = FakeBrowser(lambda request: Response(200, {"a": 1}))
tab = browser.open()
Poller(tab, "/results", print).watch(["a"])
browser.clock.advance(1)
"""

from __future__ import annotations

import heapq
import json
import random
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from fewer.host import Host
from fewer.messages import Request, Response
from fewer.text import to_json

Action = Callable[[], None]


class VirtualClock:
    """Time stands still until `advance` runs the timers that fall due."""

    def __init__(self, epoch_ms: int = 1_800_000_000_000) -> None:
        self._now = 0.0
        self._epoch_at_zero = epoch_ms
        self._queue: list[tuple[float, int, list[Action]]] = []
        self._order = count()

    def now(self) -> float:
        return self._now

    def epoch_ms(self) -> int:
        return self._epoch_at_zero + round(self._now * 1000)

    def call_later(self, seconds: float, callback: Action) -> Action:
        slot = [callback]
        # Like a browser's, these timers are never early, not even by a rounding error.
        due = self._now + seconds + (1e-9 if seconds else 0)
        heapq.heappush(self._queue, (due, next(self._order), slot))
        return slot.clear

    def advance(self, seconds: float = 0) -> None:
        end = self._now + seconds
        while self._queue and self._queue[0][0] <= end + 1e-6:
            due, _, slot = heapq.heappop(self._queue)
            if slot:
                self._now = max(self._now, due)
                slot[0]()
        self._now = max(self._now, end)

    def step(self, seconds: float) -> None:
        """Move the wall clock alone, as when someone sets the time."""
        self._epoch_at_zero += round(seconds * 1000)


@dataclass
class Exchange:
    """A request that left, and the means to answer it."""

    time: float
    request: Request
    tab: Tab
    respond: Callable[[Response], None] = field(repr=False)
    aborted: bool = False


class FakeBrowser:
    """What tabs share: a clock, localStorage, the mirror and a server.

    `server` answers a request, after `latency`. If it returns None the request stays open, to
    be answered through `exchanges` or not at all. Put any of `get`, `set`, `remove` and `keys`
    in `broken` to make that use of localStorage raise, and `mirror` to have it keep nothing.
    """

    def __init__(
        self,
        server: Callable[[Request], Response | None] = lambda request: None,
        *,
        latency: float = 0,
        seed: int = 0,
        clock: VirtualClock | None = None,
    ) -> None:
        self.server = server
        self.latency = latency
        self.clock = clock or VirtualClock()
        self.chance = random.Random(seed)
        self.stored: dict[str, str] = {}
        self.mirrored: dict[str, str] = {}
        self.broken: set[str] = set()
        self.exchanges: list[Exchange] = []
        self.tabs: list[Tab] = []

    def open(self) -> Tab:
        self.tabs.append(Tab(self))
        return self.tabs[-1]

    def kill(self) -> None:
        """End every tab at once, and lose localStorage, which reaches the disk late."""
        for tab in list(self.tabs):
            tab.crash()
        self.stored.clear()


class Tab(Host):
    """One page. An exception in a callback is raised, unless `errors` is a list to keep it in."""

    def __init__(self, browser: FakeBrowser) -> None:
        super().__init__(_TabClock(self), self._transport, _TabStorage(self), _TabMirror(self))
        self.browser = browser
        self.errors: list[Exception] | None = None
        self.suspended = False
        self._held: list[Action] | None = None

    def new_id(self) -> str:
        return str(uuid.UUID(int=self.browser.chance.getrandbits(128), version=4))

    def random(self) -> float:
        return self.browser.chance.random()

    def show_error(self, error: Exception) -> None:
        if self.errors is None:
            raise error
        self.errors.append(error)

    def close(self) -> None:
        self.emit("hidden")
        self.emit("leave")
        self.crash()

    def crash(self) -> None:
        """Stop dead, with no event."""
        self.browser.tabs.remove(self)

    def freeze(self) -> None:
        """Hold back timers, replies and storage events until `thaw`."""
        if self._held is None:
            self._held = []

    def thaw(self) -> None:
        held, self._held = self._held or [], None
        for action in held:
            self.run(action)

    def suspend(self) -> None:
        """Enter the back/forward cache: frozen, and deaf to storage events, until `resume`."""
        self.emit("leave")
        self.emit("hidden")
        self.freeze()
        self.suspended = True

    def resume(self) -> None:
        self.suspended = False
        self.emit("visible")
        self.emit("resume")
        self.thaw()

    def run(self, action: Action) -> None:
        """Do something in this tab: now, once it thaws, or never if it has ended."""
        if self._held is not None:
            self._held.append(action)
        elif self in self.browser.tabs:
            action()

    def _transport(self, request: Request, on_reply: Callable[[Response], None]) -> Action:
        def respond(response: Response) -> None:
            self.clock.call_later(self.browser.latency, lambda: on_reply(response))

        sent = Request(request.method, request.url, json.loads(to_json(request.body)))
        sent.headers, sent.keepalive = request.headers, request.keepalive
        exchange = Exchange(self.clock.now(), sent, self, respond)
        self.browser.exchanges.append(exchange)
        response = self.browser.server(sent)
        if response is not None:
            respond(response)
        return lambda: setattr(exchange, "aborted", True)


@dataclass
class _TabClock:
    tab: Tab

    def now(self) -> float:
        return self.tab.browser.clock.now()

    def epoch_ms(self) -> int:
        return self.tab.browser.clock.epoch_ms()

    def call_later(self, seconds: float, callback: Action) -> Action:
        slot = [callback]  # A timer held by a frozen tab can still be cancelled.
        self.tab.browser.clock.call_later(seconds, lambda: self.tab.run(lambda: _run(slot)))
        return slot.clear


def _run(slot: list[Action]) -> None:
    if slot:
        slot[0]()


@dataclass
class _TabStorage:
    tab: Tab

    def get(self, key: str) -> str | None:
        return self._use("get").get(key)

    def set(self, key: str, value: str) -> None:
        self._use("set")[key] = value
        self._announce(key)

    def remove(self, key: str) -> None:
        if self._use("remove").pop(key, None) is not None:
            self._announce(key)

    def keys(self) -> list[str]:
        return list(self._use("keys"))

    def _use(self, operation: str) -> dict[str, str]:
        if operation in self.tab.browser.broken:
            raise OSError(f"localStorage refused to {operation}")
        return self.tab.browser.stored

    def _announce(self, key: str) -> None:
        for other in self.tab.browser.tabs:
            if other is not self.tab and not other.suspended:
                other.clock.call_later(0, partial(other.emit, "storage", key))


@dataclass
class _TabMirror:
    tab: Tab

    def set(self, key: str, value: str) -> None:
        if "mirror" not in self.tab.browser.broken:
            self.tab.browser.mirrored[key] = value

    def remove(self, key: str) -> None:
        self.tab.browser.mirrored.pop(key, None)

    def load(self, prefix: str, on_loaded: Callable[[dict[str, str]], None]) -> None:
        found = {k: v for k, v in self.tab.browser.mirrored.items() if k.startswith(prefix)}
        self.tab.clock.call_later(0, lambda: on_loaded(found))
