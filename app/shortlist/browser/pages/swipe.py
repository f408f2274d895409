"""Dragging the Carousel's card to one side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.browser.renderer import closest

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FAR_ENOUGH = 90  # Pixels.


class Swipe:
    def __init__(self, on_swipe: Callable[[str], None]) -> None:
        self._on_swipe = on_swipe
        self._face: Any = None
        self._start = 0.0

    def start(self, event: Any) -> None:
        # A mouse on a link means to click it or drag it away, but a finger can swipe from there.
        controls = "a, button" if event.pointerType == "mouse" else "button"
        if event.isPrimary and not event.button and closest(event.target, controls) is None:
            self._face, self._start = closest(event.target, ".face"), event.clientX

    def move(self, event: Any) -> None:
        if self._face is not None and event.isPrimary:
            distance = event.clientX - self._start
            self._face.style.transform = f"translateX({distance}px) rotate({distance / 40}deg)"
            self._face.setAttribute("data-leaning", _choice(distance))

    def finish(self, event: Any) -> None:
        dragged = self._face is not None and self._face.isConnected
        self.cancel(event)
        if dragged and _choice(event.clientX - self._start):
            self._on_swipe(_choice(event.clientX - self._start))

    def cancel(self, event: Any) -> None:
        if self._face is not None:
            self._face.style.transform = ""
            self._face.removeAttribute("data-leaning")
            self._face = None


def _choice(distance: float) -> str:
    return "yes" if distance > FAR_ENOUGH else "no" if distance < -FAR_ENOUGH else ""
