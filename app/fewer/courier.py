"""Getting due reports to the server: batches, answers and retries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.backoff import Backoff
from fewer.batcher import Call
from fewer.claims import RENEW_EVERY, Claims
from fewer.host import Alarm, Host
from fewer.messages import Request, Response

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.backlog import Entry, Report
    from fewer.shelf import Shelf

    ReadResults = Callable[[Response, list[Report]], list[dict[str, Any]]]

BATCH_REPORTS = 100
BATCH_BYTES = 24 * 1024
# A page's keepalive requests share 64 KiB, and the browser refuses any that would exceed it.
KEEPALIVE_BYTES = 48 * 1024
MOST_FLIGHTS = 4
# Statuses that blame the content of a batch, without saying which report.
REFUSED_WHOLE = (400, 413, 422)


class Courier:
    """Holds reports from the moment that they are due until the server answers for each.

    `confirm` says whether a report still waits, `collect` hands over those that may as well
    come along, and `on_answer` gets the delivered ones and the rejected ones with their reasons.
    """

    def __init__(
        self,
        host: Host,
        shelf: Shelf,
        endpoint: str | Callable[[list[Report]], Request],
        read: ReadResults | None,
        confirm: Callable[[Entry], bool],
        collect: Callable[[], list[Entry]],
        on_answer: Callable[[list[Entry], list[tuple[Entry, str]]], None],
    ) -> None:
        self._host = host
        self._endpoint = endpoint
        self._read = read or _read_results
        self._confirm = confirm
        self._collect = collect
        self._on_answer = on_answer
        self._backoff = Backoff(host, shelf)
        self._claims = Claims(host, shelf)
        self._alarm = Alarm(host.clock, lambda: self._dispatch("retry"))
        self._due: dict[str, Entry] = {}
        self._flights: list[list[Entry]] = []
        self._away = False
        self._accepting = False  # Whether the last answer delivered anything.
        host.on("leave", lambda: self._set_away(True))
        host.on("resume", lambda: self._set_away(False))

    def deliver(self, entries: list[Entry], cause: str, insist: bool = False) -> None:
        """Send these and any already due. To `insist` is to ignore all but `Retry-After`."""
        self._accept(entries)
        self._dispatch(cause, insist)

    def board(self) -> Call | None:
        if self._backoff.ends() > self._host.clock.now():
            return None
        return self._take_off("ride-along")

    def withdraw(self, entry: Entry) -> None:
        self._due.pop(entry.key, None)

    def _accept(self, entries: list[Entry]) -> None:
        for entry in entries:
            if not entry.flying:
                self._due[entry.key] = entry

    def _dispatch(self, cause: str, insist: bool = False) -> None:
        if not self._due:
            return
        ends = self._backoff.ends(demanded_only=insist)
        if ends > self._host.clock.now():
            self._alarm.ring_by(ends)
            return
        # A server that has been failing is tried with one request at a time.
        if insist or len(self._flights) < (1 if self._backoff.failures else MOST_FLIGHTS):
            call = self._take_off(cause)
            if call:
                self._host.send(call.request, call.settle)

    def _take_off(self, cause: str) -> Call | None:
        self._accept(self._collect())
        batch = self._pick() if self._due else None
        if not batch:
            return None
        for entry in batch:
            entry.flying = True
            self.withdraw(entry)
        self._flights.append(batch)
        self._claim()
        reports = [entry.report for entry in batch]
        request = self._host.call(self._request, reports)
        if request is None:
            self._land(batch, Response(0))
            return None
        request.keepalive = sum(e.size for f in self._flights for e in f) <= KEEPALIVE_BYTES
        self._host.trace("flush", cause=cause, kinds=[report.get("kind") for report in reports])
        return Call(self._host, request).then(lambda response: self._land(batch, response))

    def _pick(self) -> list[Entry]:
        """The oldest due reports that fit in a batch. Ones that were refused go last."""
        claimed = self._claims.of_others()
        batch: list[Entry] = []
        room, most = BATCH_BYTES, BATCH_REPORTS
        for entry in sorted(self._due.values(), key=lambda e: (e.refusals, e.report["at"])):
            if entry.key in claimed:
                self._alarm.ring_by(self._host.clock.now() + RENEW_EVERY)
            elif self._confirm(entry):
                most = min(most, entry.most_company or most)
                if batch and (len(batch) >= most or entry.size > room):
                    break
                batch.append(entry)
                room -= entry.size
            else:
                self.withdraw(entry)
        return batch

    def _request(self, reports: list[Report]) -> Request:
        if isinstance(self._endpoint, str):
            return Request("POST", self._endpoint, {"reports": reports})
        return self._endpoint(reports)

    def _land(self, batch: list[Entry], response: Response) -> None:
        results = self._results(batch, response)
        delivered, rejected, unanswered = [], [], []
        for entry in batch:
            entry.flying = False
            result = results.get(entry.report["id"], {})
            if result.get("status") in ("stored", "duplicate"):
                delivered.append(entry)
            elif result.get("status") == "rejected":
                rejected.append((entry, str(result.get("reason") or "rejected")))
            elif response.status == 413 and len(batch) == 1:
                rejected.append((entry, "too large"))
            elif len(batch) == 1 and self._is_at_fault(entry, response):
                rejected.append((entry, response.problem))
            else:
                unanswered.append(entry)
                # Halving refused batches finds the report at fault, and frees the rest.
                if response.status in REFUSED_WHOLE:
                    entry.most_company = max(1, len(batch) // 2)
                if result or response.status in REFUSED_WHOLE:
                    entry.refusals += 1
        self._accepting = bool(delivered)
        if delivered or not unanswered:
            self._backoff.succeed()
        if unanswered:
            self._backoff.fail(response.retry_after(self._host.clock.epoch_ms()))
        self._flights.remove(batch)
        self._accept(unanswered)
        self._host.trace("flushed", status=response.status, left=len(unanswered))
        self._on_answer(delivered, rejected)
        self._claim()
        if unanswered:
            self._alarm.ring_by(self._backoff.ends())
        else:
            self._dispatch("backlog")

    def _is_at_fault(self, entry: Entry, response: Response) -> bool:
        """Refused alone, as it was before, by a server that has just taken others."""
        return response.status in REFUSED_WHOLE and entry.refusals > 0 and self._accepting

    def _results(self, batch: list[Entry], response: Response) -> dict[str, dict[str, Any]]:
        """Results by id. A 200 that names no id, as from a captive portal, delivers nothing."""
        results = None
        if response.ok:
            results = self._host.call(self._read, response, [entry.report for entry in batch])
        if not isinstance(results, list):
            return {}
        return {str(each.get("id")): each for each in results if isinstance(each, dict)}

    def _set_away(self, away: bool) -> None:
        self._away = away
        self._claim()

    def _claim(self) -> None:
        # A page that is leaving will hear no answer, so the next one must feel free to resend.
        flights = [] if self._away else self._flights
        self._claims.hold([entry.key for batch in flights for entry in batch])


def _read_results(response: Response, reports: list[Report]) -> Any:
    return response.body.get("results") if isinstance(response.body, dict) else None
