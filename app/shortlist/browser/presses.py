"""One press does one thing, although it can put something else under the finger."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer.host import Alarm
from shortlist.browser.renderer import attribute, closest

if TYPE_CHECKING:
    from typing import Any

    from fewer.browser import Browser

DOUBLE_CLICK_SECONDS = 0.5


class PressGuard:
    """Drops a held Enter's repeats, and a double tap's second half where it would land elsewhere.

    The page is made to ignore the pointer, rather than its clicks being thrown away, so that a
    test driver sees that it must wait.
    """

    def __init__(self, browser: Browser) -> None:
        self._clock = browser.clock
        self._pressed = ""
        self._release = Alarm(browser.clock, lambda: _ignore_pointer(False))
        browser.listen(js.document, "pointerdown", self._pointer_down)
        browser.listen(js.document, "keydown", self._key_down)
        browser.listen(js.window, "click", self._clicked)

    def _pointer_down(self, event: Any) -> None:
        self._pressed = _meaning(event.target)

    def _clicked(self, event: Any) -> None:
        """Runs last, once the click has had its effect."""
        if event.detail and self._pressed:
            now_there = js.document.elementFromPoint(event.clientX, event.clientY)
            if _meaning(now_there) != self._pressed:
                _ignore_pointer(True)
                self._release.ring_by(self._clock.now() + DOUBLE_CLICK_SECONDS)

    def _key_down(self, event: Any) -> None:
        if event.repeat and event.key == "Enter" and _meaning(event.target):
            event.preventDefault()


def _meaning(target: Any) -> str:
    """What a press on `target` would do, and to which job. Empty if it is no action's button."""
    button = closest(target, "button[data-action]")
    if button is None:
        return ""
    row = closest(button, "[data-job-id]")
    job = "" if row is None else attribute(row, "data-job-id")
    return f"{attribute(button, 'data-action')} {button.value} {job}"


def _ignore_pointer(ignore: bool) -> None:
    js.document.getElementById("main").style.pointerEvents = "none" if ignore else ""
