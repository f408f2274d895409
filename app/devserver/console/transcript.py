"""What the console has shown so far."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer.host import Alarm

if TYPE_CHECKING:
    from typing import Any

    from fewer.host import Clock

DRAW_AFTER = 0.05
MAX_CHARACTERS = 100_000


class Transcript:
    """Drawing lays the whole transcript out again, so text is collected and drawn together."""

    def __init__(self, element: Any, clock: Clock) -> None:
        self._element = element
        self._clock = clock
        self._alarm = Alarm(clock, self.draw)
        self._waiting: list[tuple[str, list[str]]] = []
        self._lengths: list[int] = []  # Of each block that is drawn.

    def add(self, kind: str, text: str) -> None:
        if not self._waiting:
            self._alarm.ring_by(self._clock.now() + DRAW_AFTER)
        if not self._waiting or self._waiting[-1][0] != kind:
            self._waiting.append((kind, []))
        self._waiting[-1][1].append(text)

    def draw(self) -> None:
        for kind, pieces in self._waiting:
            text = "".join(pieces)[-MAX_CHARACTERS:]
            block = js.document.createElement("span")
            block.className, block.textContent = kind, text
            self._element.append(block)
            self._lengths.append(len(text))
        self._waiting = []
        excess = sum(self._lengths) - MAX_CHARACTERS
        while excess > 0:
            excess -= self._lengths.pop(0)
            self._element.firstElementChild.remove()
        self._element.scrollTop = self._element.scrollHeight
