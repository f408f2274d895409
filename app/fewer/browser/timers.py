"""The page's clocks."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import js
from pyscript.ffi import create_proxy

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.host import Cancel


class Timers:
    """`setTimeout`, through one proxy."""

    def __init__(self, run: Callable[[Callable[[], None]], None]) -> None:
        self._run = run
        self._callbacks: dict[int, Callable[[], None]] = {}
        self._count = 0
        self._proxy = create_proxy(self._fire)
        self._performance = js.performance

    def now(self) -> float:
        # MicroPython wraps a whole JS number to 32 signed bits; undo that for the first 49 days.
        milliseconds = self._performance.now()
        return float(milliseconds + (1 << 32 if milliseconds < 0 else 0)) / 1000

    def epoch_ms(self) -> int:
        return int(time.time() * 1000)

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Cancel:
        self._count += 1
        token = self._count
        self._callbacks[token] = callback
        handle = js.setTimeout(self._proxy, int(seconds * 1000 + 0.999), token)

        def cancel() -> None:
            if self._callbacks.pop(token, None):
                js.clearTimeout(handle)

        return cancel

    def _fire(self, token: int) -> None:
        # A cancelled timer can still fire: Playwright's clock has handles that MicroPython wraps.
        if token in self._callbacks:
            self._run(self._callbacks.pop(token))
