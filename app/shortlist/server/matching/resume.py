"""A résumé as the short passages that are compared with a job."""

import math
import re
import textwrap
from dataclasses import dataclass

from shortlist.server.matching.sentences import sentences
from shortlist.server.matching.terms import terms

MAX_CHARACTERS = 100_000
MAX_PASSAGES = 1_000
"""What bounds the model's work. A two-page résumé has about 150."""
MAX_LENGTH = 300
"""About as many characters as the model reads at once."""

_BULLET = re.compile(r"^[^\w.(\"“$]+|^o ")
_SEPARATOR = re.compile(r"[,;:|•·()]| [–—/@-] | at ")
_NOT_EVIDENCE = re.compile(
    r"(?:\w+ ){0,2}(?:summary|profile|objective|experience|history|education|skills|references)\W*"
    r"|about(?: me)?|work|tools|training|licenses|certifications|curriculum vitae|r[eé]sum[eé]"
    r"|\S+@\S+|https?://\S+",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    line: str
    """The line to show for it: itself, or the list that it is an item of."""


def passages(text: str) -> list[Passage]:
    """Every line, then the items of lines like "Nurse | Clinic | 2020" and "SQL, Python, R".

    The model blurs a list into its average, so each item is also taken alone.
    """
    lines = _within_bounds(_lines(text[:MAX_CHARACTERS]))
    found = {line: line for line in lines}
    for line in lines:
        for item in _items(line):
            found.setdefault(item, line)
    return [Passage(*pair) for pair in found.items()][:MAX_PASSAGES]


def _lines(text: str) -> list[str]:
    # A page's margin breaks sentences; what follows such a break starts in lower case.
    unwrapped = re.sub(
        r"(?<=[^\n]{45}[^\n.])\n[ \t]*(?=[a-z]{2})", " ", "\n".join(text.splitlines())
    )
    pieces = (
        piece
        for line in re.split(r"[\n•●▪]", unwrapped)
        for sentence in sentences(line)
        for piece in textwrap.wrap(_BULLET.sub("", sentence), MAX_LENGTH)
    )
    return [
        piece
        for piece in dict.fromkeys(pieces)
        if any(map(str.isalpha, piece)) and not _NOT_EVIDENCE.fullmatch(piece)
    ]


def _within_bounds(lines: list[str]) -> list[str]:
    """Too many lines are joined to their neighbours, so that the last still count."""
    size = max(math.ceil(len(lines) / MAX_PASSAGES), 1)
    return ["; ".join(lines[start : start + size]) for start in range(0, len(lines), size)]


def _items(line: str) -> list[str]:
    items = [item.strip() for item in _SEPARATOR.split(line)]
    if line.endswith(".") and len(line.split()) > 2 * len(items):
        return []  # A sentence, whose clauses mean little apart.
    return [item for item in items if len(item.split()) <= 5 and terms(item)]
