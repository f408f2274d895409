"""URLs within the site, taken apart and put together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import quote

if TYPE_CHECKING:
    from collections.abc import Iterable

_HEX = "0123456789abcdefABCDEF"


class Address:
    """A path, its non-empty query parameters, and a fragment."""

    def __init__(self, url: str) -> None:
        rest, _, self.fragment = url.partition("#")
        self.path, _, query = rest.partition("?")
        self.params: dict[str, str] = {}
        for pair in query.split("&"):
            name, _, value = pair.partition("=")
            value = _unquote(value.replace("+", " ")).strip()
            if value:
                self.params[name] = value

    def pick(self, names: Iterable[str]) -> list[tuple[str, str]]:
        return [(name, self.params[name]) for name in names if name in self.params]


def link(path: str, params: Iterable[tuple[str, object]]) -> str:
    query = "&".join(name + "=" + quote(str(value)) for name, value in params if value)
    return path + "?" + query if query else path


def _unquote(text: str) -> str:
    pieces = text.split("%")
    decoded = [pieces[0].encode()]
    for piece in pieces[1:]:
        if len(piece) > 1 and piece[0] in _HEX and piece[1] in _HEX:
            decoded.append(bytes([int(piece[:2], 16)]) + piece[2:].encode())
        else:
            decoded.append(b"%" + piece.encode())
    try:
        return b"".join(decoded).decode()
    except UnicodeError:
        return text
