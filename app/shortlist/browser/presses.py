"""One press does one thing, although it can put something else under the finger."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm

if TYPE_CHECKING:
    from fewer.host import Clock
    from shortlist.browser.document import Document
    from shortlist.browser.events import Element, Event

DOUBLE_CLICK_SECONDS = 0.5


class PressGuard:
    """Drops a held Enter's repeats, and a double tap's second half where it would land elsewhere.

    The page is made to ignore the pointer, rather than its clicks being thrown away, so that a
    test driver sees that it must wait. Make this last, so that it hears a click after its effect.
    """

    def __init__(self, document: Document, clock: Clock) -> None:
        self._document = document
        self._clock = clock
        self._pressed = ""
        self._release = Alarm(clock, lambda: document.set_style("main", "pointer-events", ""))
        document.listen("pointerdown", self._pointer_down)
        document.listen("keydown", self._key_down)
        document.listen("click", self._clicked)

    def _pointer_down(self, event: Event) -> None:
        self._pressed = _meaning(event.target)

    def _clicked(self, event: Event) -> None:
        if not (event.clicks and self._pressed):
            return
        if _meaning(self._document.element_at(event.x, event.y)) != self._pressed:
            self._document.set_style("main", "pointer-events", "none")
            self._release.ring_by(self._clock.now() + DOUBLE_CLICK_SECONDS)

    def _key_down(self, event: Event) -> None:
        if event.repeat and event.key == "Enter" and _meaning(event.target):
            event.prevent_default()


def _meaning(target: Element) -> str:
    """What a press on `target` would do, and to which job. Empty if it is no action's button."""
    button = target.closest("button[data-action]")
    if button is None:
        return ""
    return " ".join(
        [button.get("data-action"), button.get("value"), button.inherited("data-job-id")]
    )
