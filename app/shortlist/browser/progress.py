"""Knowing when the server is out of reach, or scores are slow or have failed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Request, fibonacci
from fewer.host import Alarm
from shortlist.screens import words
from shortlist.screens.screen import is_outage

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer import Host, Response
    from fewer.host import Cancel, OnReply, Transport
    from shortlist.screens.screen import Screen

SLOW_SECONDS = 10
LONGEST_PAUSE = 30
UNREACHABLE = "The server could not be reached. Your choices are kept, and will be saved."


class Connection:
    """`on_change` is called when `reachable` changes. Any request that succeeds makes it true."""

    def __init__(self, host: Host, on_change: Callable[[], None]) -> None:
        self.reachable = True
        self._answered = False
        self._host = host
        self._on_change = on_change
        self._probes = 0
        self._alarm = Alarm(host.clock, self._probe)
        self._not_before = 0.0
        host.intercept(self._send)
        host.on("online", self.check)
        host.on("visible", self.check)

    @property
    def confirmed(self) -> bool:
        """Whether the server has in fact answered, and has not failed since."""
        return self._answered and self.reachable and self._host.online

    def failed(self, reply: Response) -> None:
        """A poll or a delivery has failed. Those try again by themselves."""
        if is_outage(reply):
            clock = self._host.clock
            self._not_before = clock.now() + reply.retry_after(clock.epoch_ms())
            self._set(False)

    def read_failed(self, reply: Response) -> None:
        """Nothing else may be trying, so keep asking whether the server is back."""
        self.failed(reply)
        if not self.reachable:
            pause = min(fibonacci(self._probes + 1), LONGEST_PAUSE)
            self._alarm.ring_by(max(self._host.clock.now() + pause, self._not_before))

    def read_succeeded(self) -> None:
        self._probes = 0
        self._succeeded()

    def check(self) -> None:
        if not self.reachable:
            self._alarm.ring_by(self._not_before)

    def _probe(self) -> None:
        if self._host.visible:
            self._probes = min(self._probes + 1, 10)
            self._host.send(Request("GET", "/api/session"), self.read_failed)

    def _send(self, request: Request, on_reply: OnReply, send: Transport) -> Cancel:
        def answered(reply: Response) -> None:
            on_reply(reply)
            # A batch can succeed while all of its parts fail.
            if reply.ok and request.url != "/api/batch":
                self._succeeded()

        return send(request, answered)

    def _succeeded(self) -> None:
        if self._host.clock.now() >= self._not_before:
            self._alarm.stop()
            self._answered = True
            self._set(True)

    def _set(self, reachable: bool) -> None:
        if reachable != self.reachable:
            self.reachable = reachable
            self._on_change()


def failed_scores(screen: Screen) -> list[str]:
    jobs = [job["id"] for job in screen.jobs()]
    return [job for job in jobs if screen.state.score(job)["state"] in ("failed", "stalled")]


def describe(screen: Screen, reachable: bool, slow: bool) -> str:
    """What is holding this screen up, if anything is."""
    if screen.shows_outage():
        return ""
    if screen.outages() or not reachable:
        return UNREACHABLE
    failed = failed_scores(screen)
    if failed:
        return words.count(len(failed), "score") + " could not be worked out."
    if slow and screen.unscored():
        return "Scores are taking longer than usual. You can vote without them."
    return ""
