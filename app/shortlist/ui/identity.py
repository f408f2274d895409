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


def owner_of(key: str) -> str:
    return key.partition(".")[0]


def recovery(key: str) -> Request:
    return Request("POST", "/api/recover", {"key": key})


def establish(browser: Browser, session: Session, on_known: Callable[[Session, str], None]) -> None:
    """Find the right session. `on_known` also gets the id of a deleted visitor, if one was kept."""
    waiting = [True]

    def compare(key: str) -> None:
        if waiting:
            waiting.clear()
            recover(key)

    def recover(key: str) -> None:
        def answered(reply: Response) -> None:
            if reply.ok and reply.body:
                on_known(reply.body, "")
            elif reply.status in (404, 410):
                keep(browser, session, lambda: on_known(session, owner_of(key)))
            else:  # Going on as someone else would strand the reports that are waiting.
                pause = max(2, reply.retry_after(browser.clock.epoch_ms()))
                browser.clock.call_later(pause, lambda: recover(key))

        if key == session["key"]:
            on_known(session, "")
        else:
            browser.send(recovery(key), answered)

    browser.clock.call_later(STORAGE_PATIENCE, lambda: compare(session["key"]))
    browser.database.set_default(_slot(session), session["key"], compare)


def keep(browser: Browser, session: Session, on_kept: Callable[[], None]) -> None:
    """From now on, this browser is that session's visitor."""
    browser.database.set(_slot(session), session["key"])
    browser.database.load(_slot(session), lambda values: on_kept())


def _slot(session: Session) -> str:
    return f"shortlist:{session['site']}:key"
