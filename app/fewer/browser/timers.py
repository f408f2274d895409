"""The page's clocks."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

import js
from pyscript.ffi import create_proxy

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.host import Cancel

# In seconds before it crosses, because MicroPython wraps a whole JS number to 32 bits.
_now = js.Function.new("return performance.now() / 1000")
_set_timeout = js.Function.new("fire", "return (token, delay) => setTimeout(fire, delay, token)")
_clear_timeout = js.Function.new("handle", "clearTimeout(handle)")


class Timers:
    """`setTimeout`, through one proxy."""

    def __init__(self, run: Callable[[Callable[[], None]], None]) -> None:
        self._run = run
        self._callbacks: dict[int, Callable[[], None]] = {}
        self._count = 0
        self._start = _set_timeout(create_proxy(self._fire))

    def now(self) -> float:
        return float(_now())

    def epoch_ms(self) -> int:
        return int(time.time() * 1000)

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Cancel:
        self._count += 1
        token = self._count
        self._callbacks[token] = callback
        handle = self._start(token, int(seconds * 1000 + 0.999))

        def cancel() -> None:
            if self._callbacks.pop(token, None):
                _clear_timeout(handle)

        return cancel

    def _fire(self, token: int) -> None:
        # A cancelled timer can still fire: Playwright's clock has handles that MicroPython wraps.
        if token in self._callbacks:
            self._run(self._callbacks.pop(token))
