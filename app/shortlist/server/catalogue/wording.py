"""Which jobs a search's words find, once typos are corrected and a role's other names are added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import takewhile
from typing import Literal

import numpy as np
from sqlalchemy import Connection

from shortlist.server.catalogue import index, spelling
from shortlist.server.catalogue.listing import Listing, Mask
from shortlist.server.catalogue.roles import LONGEST_NAME, OTHER_NAMES
from shortlist.server.catalogue.syntax import (
    AllOf,
    AnyOf,
    Node,
    Without,
    Words,
    is_joining,
    parse,
    wanted,
)
from shortlist.server.catalogue.terms import IN_TITLE, IT_IN_CAPITALS, Phrase

GUESSES_TRIED = 3
MOST_CORRECTIONS = 10


@dataclass(frozen=True)
class Change:
    """One way in which a search differs from what was typed.

    spelling: no job has `typed`, so the one word of `used` took its place.
    other_names: the names in `used` found jobs that `typed` did not.
    shortened: the search was too long, and `typed` is the end that was left out.
    """

    kind: Literal["spelling", "other_names", "shortened"]
    typed: str
    used: tuple[str, ...] = ()


class Wording:
    """A search's text, read: its `matches`, the `changes` made, and the words to rank by."""

    def __init__(self, connection: Connection, listing: Listing, text: str, *, exact: bool) -> None:
        self._connection = connection
        self._listing = listing
        self._masks: dict[Phrase, Mask] = {}
        self.changes: list[Change] = []
        self.other_names: dict[Phrase, int] = {}
        """Each name that was added, and how many typed words it stands for."""

        node, unread = parse(text, self._in_a_title)
        if not exact:
            node = self._corrected(node)
        self.words = list(wanted(node))
        self.matches = self._find(node, widen=not exact)
        if node == AllOf(()) and text.strip():
            self.matches[:] = False
        if unread:
            self.changes.append(Change("shortened", unread))
        self.changes = list(dict.fromkeys(self.changes))

    def _having(self, phrase: Phrase) -> Mask:
        if phrase not in self._masks:
            sought = (IT_IN_CAPITALS,) if phrase == ("it",) else phrase
            numbers = index.postings_lists(self._connection, [sought])[sought]
            self._masks[phrase] = self._listing.mask(numbers)
        return self._masks[phrase]

    def _in_a_title(self, phrase: Phrase) -> bool:
        return phrase in OTHER_NAMES or bool(
            self._having(tuple(IN_TITLE + t for t in phrase)).any()
        )

    def _corrected(self, node: Node) -> Node:
        if isinstance(node, AllOf | AnyOf):
            return type(node)(tuple(map(self._corrected, node.parts)))
        if isinstance(node, Without) or node.quoted or len(self.changes) >= MOST_CORRECTIONS:
            return node
        if is_joining(node) or self._having(node.phrase).any():
            return node
        for guess in map(Words, spelling.guesses(self._connection, node.text)[:GUESSES_TRIED]):
            names = [guess, *map(Words, OTHER_NAMES.get(guess.phrase, ()))]
            if any(self._having(name.phrase).any() for name in names):
                self.changes.append(Change("spelling", node.text, (guess.text,)))
                return guess
        return node

    def _find(self, node: Node, *, widen: bool) -> Mask:
        match node:
            case Words(quoted=False) if widen:
                return self._under_any_name([node])
            case Words():
                return self._having(node.phrase)
            case Without(part):
                return ~self._find(part, widen=False)
            case AnyOf(parts):
                return reduce(np.logical_or, (self._find(part, widen=widen) for part in parts))
            case AllOf(parts):
                found = np.ones(self._listing.size, dtype=bool)
                distinctive = not all(map(is_joining, parts))
                for item in _with_names_joined(parts) if widen else parts:
                    if isinstance(item, list):
                        found &= self._under_any_name(item)
                    elif not (distinctive and is_joining(item)):
                        found &= self._find(item, widen=widen)
                return found

    def _under_any_name(self, name: list[Words]) -> Mask:
        as_typed: Mask = np.all([self._having(word.phrase) for word in name], axis=0)
        found, used = as_typed.copy(), []
        for other in map(Words, OTHER_NAMES.get(_phrase(name), ())):
            having = self._having(other.phrase)
            if having.any():
                self.other_names[other.phrase] = len(name)
            if (having & ~as_typed).any():
                found |= having
                used.append(other.text)
        if used:
            typed = " ".join(word.text for word in name)
            self.changes.append(Change("other_names", typed, tuple(used)))
        return found


def _with_names_joined(parts: Sequence[Node]) -> Iterator[Node | list[Words]]:
    """The parts, with the words of each role's name in one list. The longest name wins."""
    while parts:
        plain = takewhile(lambda part: isinstance(part, Words) and not part.quoted, parts)
        name = [part for part in plain if isinstance(part, Words)][:LONGEST_NAME]
        while name and _phrase(name) not in OTHER_NAMES:
            name.pop()
        yield name or parts[0]
        parts = parts[len(name) or 1 :]


def _phrase(name: list[Words]) -> Phrase:
    return tuple(term for word in name for term in word.phrase)
