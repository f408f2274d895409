"""JSON and URL text, written the same way by every interpreter."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

MICROPYTHON = sys.implementation.name == "micropython"

_UNRESERVED = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"

if not MICROPYTHON:  # `json.dumps` would make one for each call.
    _ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    _DECODER = json.JSONDecoder()


def to_json(value: Any) -> str:
    """Compact JSON with no surrogate escapes, which MicroPython could not read back."""
    if MICROPYTHON:
        return json.dumps(value, separators=(",", ":"))
    return _ENCODER.encode(value)


def from_own_json(text: str) -> Any:
    """The value that `to_json` wrote. It skips the search for white space, which is slow."""
    return json.loads(text) if MICROPYTHON else _DECODER.raw_decode(text)[0]


def from_json(text: str | None) -> Any:
    """The value in `text`, or None if it holds no JSON."""
    try:
        return json.loads(text) if text else None
    except ValueError:
        return None


def quote(text: str) -> str:
    """`text` as one part of a URL. MicroPython has no `urllib.parse`."""
    if not text.strip(_UNRESERVED):
        return text
    return "".join(
        chr(b) if b < 128 and chr(b) in _UNRESERVED else f"%{b:02X}" for b in text.encode()
    )
