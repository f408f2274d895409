"""Crossing the border with JavaScript."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js
from pyscript.ffi import is_none

from fewer.text import MICROPYTHON, from_json

if TYPE_CHECKING:
    from typing import Any

# A JS exception unwinds straight through MicroPython, past any `except`. This catches it first.
_attempt = js.Function.new(
    "target", "name", "...values", "try { return target[name](...values) } catch { return false }"
)
read_property = js.Function.new(
    "target", "name", "try { return target[name] } catch { return null }"
)


def attempt(target: Any, method: str, *arguments: Any) -> Any:
    """Call a JS method that never returns false. A throw becomes OSError, and a null None."""
    outcome = _attempt(target, method, *arguments)
    if outcome is False:
        raise OSError(f"The browser refused {method}.")
    return None if is_none(outcome) else outcome


def to_python(value: Any) -> Any:
    """A copy of plain JS data."""
    return from_json(js.JSON.stringify(value))


def decode(text: str) -> Any:
    """The value in JSON that someone else wrote, or None."""
    if MICROPYTHON and ("\\ud" in text or "\\uD" in text):
        # Its own parser leaves an escaped surrogate pair as two halves.
        try:
            return to_python(attempt(js.JSON, "parse", text))
        except OSError:
            return None
    return from_json(text)
