"""Dragging the Carousel's card to one side."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from shortlist.browser.document import Document
    from shortlist.browser.events import Event

FAR_ENOUGH = 90  # Pixels.


class Swipe:
    def __init__(self, document: Document, on_swipe: Callable[[str], None]) -> None:
        self._document = document
        self._on_swipe = on_swipe
        self._dragged = ""  # The id of the card's face.
        self._start = 0.0

    def start(self, event: Event) -> None:
        # A mouse on a link means to click it or drag it away, but a finger can swipe from there.
        controls = ["a", "button"] if event.pointer == "mouse" else ["button"]
        if event.primary and not event.button and event.target.closest(*controls) is None:
            face = event.target.closest(".face")
            self._dragged, self._start = face.get("id") if face else "", event.x

    def move(self, event: Event) -> None:
        if event.primary and self._is_dragging():
            distance = event.x - self._start
            self._show(f"translateX({distance}px) rotate({distance / 40}deg)", _choice(distance))

    def finish(self, event: Event) -> None:
        choice = _choice(event.x - self._start) if self._is_dragging() else ""
        self.cancel(event)
        if choice:
            self._on_swipe(choice)

    def cancel(self, event: Event) -> None:
        if self._is_dragging():
            self._show("", None)
        self._dragged = ""

    def _is_dragging(self) -> bool:
        """A key or another tab can vote the card away while it is held."""
        return bool(self._dragged) and self._document.has(self._dragged)

    def _show(self, transform: str, leaning: str | None) -> None:
        self._document.set_style(self._dragged, "transform", transform)
        self._document.set_attribute(self._dragged, "data-leaning", leaning)


def _choice(distance: float) -> str:
    return "yes" if distance > FAR_ENOUGH else "no" if distance < -FAR_ENOUGH else ""
