"""Sending one request a report, oldest first, one at a time across all tabs.

A tab sends only while it holds the outbox's lock. On getting the lock it catches up with both
stores, and then sends the owner's oldest report, whichever tab made it, until none of its own is
due. Where the browser has no locks, claims keep tabs apart unless they start in the same instant.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.messages import Response, header_in
from fewer.outbox.sender import Sender

if TYPE_CHECKING:
    from fewer.host import Cancel
    from fewer.messages import Request
    from fewer.outbox.store import Entry

CHECK_CLAIMS_EVERY = 0.5
# A server answers 409 while it is still at work on an earlier request with the same key.
CONFLICTS_TO_WAIT_OUT = 3


class OrderedSender(Sender):
    _unlock: Cancel | None = None  # Set from asking for the lock until giving it up.
    _in_flight: Entry | None = None
    _force = False

    def set_away(self, away: bool) -> None:
        # The claim stays until it runs out, so that the next page lets the request finish.
        super().set_away(away)
        self._release_lock(at_once=True)

    def close(self) -> None:
        super().close()
        if not self._in_flight:
            self._release_lock()

    def _send(self, cause: str, force: bool) -> None:
        if self._in_flight:
            return
        self._force |= force
        if self._away:
            self._send_while_leaving(cause)
        elif not self._unlock:
            self._lock_and_send(cause)

    def _lock_and_send(self, cause: str) -> None:
        def caught_up(found: list[Entry]) -> None:
            if self._unlock is unlock:
                self._send_next(cause)

        def locked() -> None:
            self._store.scan()
            self._store.restore(caught_up)

        unlock = self._unlock = self._host.lock(self._store.storage.prefix, locked)

    def _release_lock(self, at_once: bool = False) -> None:
        unlock, self._unlock = self._unlock, None
        if unlock and at_once:
            unlock()
        elif unlock:  # The next holder must find what this one has written.
            self._store.after_writes(unlock)

    def _send_next(self, cause: str) -> None:
        force, self._force = self._force, False
        entry = self._oldest() if self._due and self._may_send(force) else None
        if entry:
            self._transmit(entry, self._request(entry), cause)
        else:
            self._release_lock()

    def _send_while_leaving(self, cause: str) -> None:
        """There is no time to wait for the lock, and no answer will be heard.

        So the next page will send this report again, and a POST had better wait for that.
        """
        is_safe = self._store.restored and not self._claims.any_at_all()
        entry = self._oldest() if is_safe else None
        request = self._request(entry) if entry else None
        if entry and request and request.method != "POST":
            self._transmit(entry, request, cause)

    def _oldest(self) -> Entry | None:
        if self._claims.of_others():
            self._alarm.ring_by(self._host.clock.now() + CHECK_CLAIMS_EVERY)
            return None
        while self._due:
            owned = self._store.owned_by(self._owner.name)
            entry = min(owned, key=lambda each: (each.report["at"], each.key))
            if self._store.confirm(entry):
                return entry
        return None

    def _request(self, entry: Entry) -> Request | None:
        request: Request | None = self._host.call(lambda: self._to_request(entry.report).copy())
        if request:
            request.keepalive = True
            if header_in(request.headers, "idempotency-key") is None:
                request.headers["Idempotency-Key"] = entry.report["id"]
        return request

    def _transmit(self, entry: Entry, request: Request | None, cause: str) -> None:
        self._in_flight = entry
        if request is None:
            self._handle_reply(entry, Response(0))
            return
        self._claims.hold([entry.key])
        self._host.trace("flush", cause=cause, kinds=[entry.report["kind"]])
        self._host.send(request, lambda response: self._handle_reply(entry, response))

    def _handle_reply(self, entry: Entry, response: Response) -> None:
        delivered = response.ok and not response.redirected
        refused = response.is_lasting_refusal and not self._is_still_at_work(entry, response)
        entry.maybe_sent |= response.status == 0 or response.status >= 500
        self._host.trace("flushed", status=response.status, left=int(not (delivered or refused)))
        if not (delivered or refused):
            self.backoff.fail(response.retry_after(self._host.clock.epoch_ms()))
            self._on_answer([], [])
            self._end_request()
            self._release_lock()
            self._tell_error(response, [entry])
            self._dispatch("retry")
            return
        self.backoff.succeed()
        self.errors.reset()
        if refused:
            self._tell_error(response, [entry])
            self._on_answer([], [(entry, response.problem)])
        else:
            self._on_answer([entry], [])
        self._end_request()
        if self._unlock:
            self._send_next("backlog")
        else:
            self._dispatch("backlog")

    def _end_request(self) -> None:
        self._in_flight = None
        self._claims.hold([])

    def _is_still_at_work(self, entry: Entry, response: Response) -> bool:
        if response.status != 409 or not entry.maybe_sent:
            return False
        entry.refusals += 1
        return entry.refusals <= CONFLICTS_TO_WAIT_OUT
