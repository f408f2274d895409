"""Keeping hold of who the visitor is.

The cookie reaches the disk late, so a killed browser can lose it. The recovery key is kept in
IndexedDB, which is written at once, and where the two disagree the key is right.

They can come apart while a page is open too, so `SessionWatcher` checks every request.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fewer import Request
from shortlist.browser.stored import StoredText

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from fewer import Response
    from fewer.browser import Browser
    from fewer.host import Cancel, OnReply, Transport
    from shortlist.contract.visitors import Session

    Answer = TypeVar("Answer")

STORAGE_TIMEOUT = 5
MAX_PAUSE = 30
VISITOR_HEADER = "Shortlist-Visitor"

# Why the server may refuse a kept key, by status, as the visitor is told it.
REFUSALS = {
    404: "This site no longer knows this browser, so this is a new, empty shortlist.",
    409: "Your private link was replaced on another device. Open the new link here to get your "
    "shortlist back, and to save any choices that were waiting.",
    410: "Your data has been deleted, with any choices that were waiting to be saved here. "
    "This is a new, empty shortlist.",
}
RESET = (
    "This site has started again with other data. Your earlier résumé and choices are not in it, "
    "nor are any that were waiting to be saved."
)


def notice(browser: Browser) -> StoredText:
    """Why this browser is no longer the visitor that it was. It stays until it is dismissed."""
    return StoredText(browser, "shortlist:notice")


def is_refusal(reply: Response) -> bool:
    """A proxy or a portal can send any status, so only the server's own words count."""
    body = reply.body if isinstance(reply.body, dict) else {}
    return body.get("status") in REFUSALS and "detail" in body


def owner_of(key: str) -> str:
    return key.partition(".")[0]


def recovery(key: str) -> Request:
    return Request("POST", "/api/recover", {"key": key})


def establish(
    browser: Browser, session: Session, on_known: Callable[[Session, str], None], key: str = ""
) -> None:
    """Find the right session. `on_known` also gets the id of a deleted visitor, if one was kept.

    `session` is the cookie's. `key` stands in for the kept key, if none is kept.
    """

    def compare(key: str) -> None:
        if key == session["key"]:
            on_known(session, "")
        else:
            recover(key, 2)

    def give_up(owner: str, status: int) -> None:
        if owner != session["id"]:
            notice(browser).set(REFUSALS[status])
        keep(
            browser,
            session["site"],
            session["key"],
            lambda: on_known(session, "" if status == 409 else owner),
        )

    def recover(key: str, pause: float) -> None:
        def answered(reply: Response) -> None:
            if reply.ok and isinstance(reply.body, dict) and reply.body.get("id") == owner_of(key):
                on_known(cast("Session", reply.body), "")
            elif is_refusal(reply):
                give_up(owner_of(key), reply.body["status"])
            else:  # Going on as someone else would strand the reports that are waiting.
                wait = reply.retry_after(browser.clock.epoch_ms()) + pause * browser.random()
                browser.clock.call_later(wait, lambda: recover(key, min(pause * 2, MAX_PAUSE)))

        browser.send(recovery(key), answered)

    last_site = StoredText(browser, "shortlist:site")
    if last_site.get() not in (None, session["site"]):
        notice(browser).set(RESET)
    last_site.set(session["site"])
    key = key or session["key"]
    browser.database.set_default(
        _storage_key(session["site"]), key, _in_time(browser, compare, key)
    )


def keep(browser: Browser, site: str, key: str, on_kept: Callable[[], None]) -> None:
    """From now on, this browser is that key's visitor."""

    def kept(values: dict[str, str]) -> None:
        announce(browser, owner_of(key))
        on_kept()

    browser.database.set(_storage_key(site), key)
    browser.database.load(_storage_key(site), _in_time(browser, kept, {}))


def announce(browser: Browser, visitor: str) -> None:
    """static/early.js then reloads any other visitor's page, in another tab or reached by Back."""
    StoredText(browser, "shortlist:visitor").set(visitor)


class SessionWatcher:
    """Makes each of a tab's requests as the visitor of `session`, or not at all.

    A request names its visitor, and gets 409 if the cookie is not theirs. The cookie is then
    recovered and the request sent again, or else `on_lost` is called, with the id of the visitor
    if they are deleted. `on_change` is called when their profile or key has changed.
    """

    def __init__(
        self,
        browser: Browser,
        session: Session,
        on_change: Callable[[], None],
        on_lost: Callable[[str], None],
    ) -> None:
        self._browser = browser
        self._session = session
        self._on_change = on_change
        self._on_lost = on_lost
        self._waiting: list[Callable[[], None]] = []
        browser.intercept(self._send)

    def check(self, then: Callable[[], None] = lambda: None) -> None:
        """Ask the server who this is. `then` follows, unless it is someone else."""
        self._waiting.append(then)
        if len(self._waiting) == 1:
            self._browser.send(Request("GET", "/api/session"), self._answered)

    def _answered(self, reply: Response) -> None:
        if not (reply.ok and isinstance(reply.body, dict) and "key" in reply.body):
            self._release_waiting()
        elif reply.body["site"] != self._session["site"]:
            self._on_lost("")
        else:
            session = cast("Session", reply.body)
            establish(self._browser, session, self._established, self._session["key"])

    def _established(self, session: Session, deleted_owner: str) -> None:
        if session["id"] != self._session["id"]:
            self._on_lost(deleted_owner)
            return
        before = self._session.copy()
        self._session["key"] = session["key"]
        self._session["has_resume"] = session["has_resume"]
        self._session["resume_key"] = session["resume_key"]
        self._session["has_profile"] = session["has_profile"]
        self._session["profile_key"] = session["profile_key"]
        changed = self._session != before
        self._release_waiting()
        if changed:
            self._on_change()

    def _release_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for then in waiting:
            then()

    def _send(self, request: Request, on_reply: OnReply, send: Transport) -> Cancel:
        if request.url in ("/api/session", "/api/recover"):
            return send(request, on_reply)
        aborts: list[Cancel] = []

        def first_reply(reply: Response) -> None:
            if _is_wrong_cookie(reply):
                self.check(again)
                return
            on_reply(reply)
            profile_key = self._session["profile_key"]
            if reply.headers.get("shortlist-profile", profile_key) != profile_key:
                self.check()

        def again() -> None:
            if aborts:
                aborts.append(send(request, second_reply))

        def second_reply(reply: Response) -> None:
            # A browser that blocks cookies can still search. Reports name their own owner.
            if _is_wrong_cookie(reply) and request.method in ("GET", "POST"):
                del request.headers[VISITOR_HEADER]
                aborts.append(send(request, on_reply))
            else:
                on_reply(reply)

        def abort() -> None:
            while aborts:
                aborts.pop()()

        request.headers[VISITOR_HEADER] = self._session["id"]
        aborts.append(send(request, first_reply))
        return abort


def _is_wrong_cookie(reply: Response) -> bool:
    """A route may have a 409 of its own, such as for one pasted job too many."""
    return reply.status == 409 and "shortlist-cookie" in reply.headers


def _in_time(
    browser: Browser, on_answer: Callable[[Answer], None], default: Answer
) -> Callable[[Answer], None]:
    """A callback for IndexedDB, which may never answer. `on_answer` is called once either way."""
    waiting = [True]

    def answer(value: Answer) -> None:
        if waiting:
            waiting.clear()
            browser.call(on_answer, value)  # In a promise, Pyodide would hide an error.

    browser.clock.call_later(STORAGE_TIMEOUT, lambda: answer(default))
    return answer


def _storage_key(site: str) -> str:
    return f"shortlist:{site}:key"
