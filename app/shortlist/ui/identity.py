"""Keeping hold of who the visitor is.

The cookie reaches the disk late, so a killed browser can lose it. The recovery key is kept in
IndexedDB, which is written at once, and where the two disagree the key is right.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Request

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Response
    from fewer.browser import Browser

    Session = dict[str, Any]

STORAGE_PATIENCE = 5
LONGEST_PAUSE = 30


def owner_of(key: str) -> str:
    return key.partition(".")[0]


def recovery(key: str) -> Request:
    return Request("POST", "/api/recover", {"key": key})


def establish(browser: Browser, session: Session, on_known: Callable[[Session, str], None]) -> None:
    """Find the right session. `on_known` also gets the id of a deleted visitor, if one was kept."""

    def compare(key: str) -> None:
        if key == session["key"]:
            on_known(session, "")
        else:
            recover(key, 2)

    def recover(key: str, pause: float) -> None:
        def answered(reply: Response) -> None:
            # A proxy or a portal can send any status, so only the server's own words count.
            body = reply.body if isinstance(reply.body, dict) else {}
            if reply.ok and body.get("id") == owner_of(key):
                on_known(body, "")
            elif body.get("status") in (404, 410) and "detail" in body:
                keep(browser, session, lambda: on_known(session, owner_of(key)))
            else:  # Going on as someone else would strand the reports that are waiting.
                wait = reply.retry_after(browser.clock.epoch_ms()) + pause * browser.random()
                browser.clock.call_later(wait, lambda: recover(key, min(pause * 2, LONGEST_PAUSE)))

        browser.send(recovery(key), answered)

    key = session["key"]
    browser.database.set_default(_slot(session), key, _in_time(browser, compare, key))


def keep(browser: Browser, session: Session, on_kept: Callable[[], None]) -> None:
    """From now on, this browser is that session's visitor."""
    browser.database.set(_slot(session), session["key"])
    browser.database.load(_slot(session), _in_time(browser, lambda values: on_kept(), {}))


def _in_time(
    browser: Browser, on_answer: Callable[[Any], None], default: Any
) -> Callable[[Any], None]:
    """A callback for IndexedDB, which may never answer. `on_answer` is called once either way."""
    waiting = [True]

    def answer(value: Any) -> None:
        if waiting:
            waiting.clear()
            on_answer(value)

    browser.clock.call_later(STORAGE_PATIENCE, lambda: answer(default))
    return answer


def _slot(session: Session) -> str:
    return f"shortlist:{session['site']}:key"
