"""The elements of a JSON list, without holding the whole list.

The standard library parses each element, so what Python programs write (`NaN` for an empty cell)
and raw line breaks in strings are read too. ijson refuses both.
"""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, TextIO

from shortlist.server.postings.posting import UnreadableFile

MAX_ELEMENT = 8_000_000
"""In characters."""

DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_constant=lambda _: None)
_SPACE = re.compile(r"\s*")


def elements(text: TextIO, wrappers: Collection[str]) -> Iterator[Any]:
    """The elements of the list at the top or under a key in `wrappers`; else the object itself."""
    stream = _Stream(text)
    try:
        while stream.peek():
            yield from _elements(stream, wrappers)
    except RecursionError as error:
        raise UnreadableFile("The JSON is nested too deeply to be a list of postings.") from error


def _elements(stream: "_Stream", wrappers: Collection[str]) -> Iterator[Any]:
    if stream.peek() == "[":
        for _ in stream.members("[", "]"):
            yield stream.value()
        return
    own, is_wrapper = {}, False
    for _ in stream.members("{", "}"):
        key = str(stream.value())
        stream.expect(":")
        # A page of results has a list as its content, and a posting may have an object.
        if key.lower() in wrappers and stream.peek() in ("[", "[" if key == "content" else "{"):
            is_wrapper = True
            yield from _elements(stream, wrappers)
        else:
            own[key] = stream.value()
    if not is_wrapper:
        yield own


class _Stream:
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._position = 0
        self._lines_passed = 0

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            space = _SPACE.match(self._buffer, self._position)
            self._position = space.end() if space else self._position
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._broken(f"Expecting {character!r}", self._position)
        self._position += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each member of a list or an object, for the caller to read it."""
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self.expect(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                too_long = len(self._buffer) - self._position > MAX_ELEMENT
                if too_long and (error.pos > len(self._buffer) - 32 or "string" in error.msg):
                    raise UnreadableFile(
                        f"One JSON value is over {MAX_ELEMENT:,} characters long. Put the "
                        'postings in a list at the top, or under "jobs".'
                    ) from error
                if too_long or not self._read_more():
                    raise self._broken(error.msg, error.pos) from error
            else:
                # A number at the very end of the buffer may go on.
                if len(self._buffer) - end > 32 or not self._read_more():
                    self._position = end
                    return value

    def _read_more(self) -> bool:
        more = self._text.read(262_144)
        if more:
            self._lines_passed += self._buffer.count("\n", 0, self._position)
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)

    def _broken(self, cause: str, position: int) -> UnreadableFile:
        line = self._lines_passed + self._buffer.count("\n", 0, position) + 1
        return UnreadableFile(
            f"The JSON is broken or cut short at line {line} ({cause.removesuffix(' at')}). "
            "Correct it or save it again."
        )
