"""Plain text made into prose: one paragraph, heading or list item a line.

Exports often flatten a posting, turning each line break into a space. What is left of its shape
is the *gaps* (two spaces or more, where an empty line was), the bullets, the numbers that count
up and the capitals of its headings. This module cuts the text at those, and never drops a word.
"""

import re
from collections.abc import Iterator

_BULLETS = "•●▪■◦○‣⁃∙➢➤►▶✓✔❖◆\uf0a7\uf0b7\uf0d8\uf0fc"
_BULLET = re.compile(f"[{_BULLETS}]")
# These are also letters or punctuation, so they are bullets only where they stand alone.
_SIGN = re.compile(r" (?:[o§?>+–]\t|[-*]\t|[·¿]+(?=\s)|·|o (?=[A-Z][a-z]))")
_DASH = re.compile(r" (?:[-*–] +(?=\S)|-(?=[A-Z][a-z]))")
_COUNTER = re.compile(r" \(?(\d\d?|[a-hA-H])(?:\.?\)\s*|\.\s+|\.(?=[A-Z][a-z]))")
_GAP = re.compile(r"(  +)")
_SENTENCE_END = re.compile(r"(?:[.!?:;][\"”’')*]*|[;,.] (?:or|and|and/or)|\b(?:OR|AND))$")
_UNFINISHED = re.compile(
    r"(?:[,&/-]|\b(?:an?|and|as|at|by|for|from|in|of|on|or|the|to|with|New|Mr\.|Ms\.|Dr\.|St\.))$"
)
_CAPITALS = re.compile(r"([A-Z][A-Z’'&/ -]{5,50}[A-Z])(?::\s*|\s+(?=[A-Z][a-z]|A [a-z]))")
_TOPIC = (
    r"(?:about (?:us|you|the \w+)|(?:\w+ ){0,3}?(?:responsibilities|duties|qualifications?|"
    r"requirements|skills|benefits|description|summary|overview|information)|"
    r"your (?:team|impact|role)|who we are|what you(?:’ll|'ll| will) do|(?:how )?to apply)"
)
_LABEL = re.compile(rf"({_TOPIC}):\s*", re.IGNORECASE)
_KNOWN_HEADING = re.compile(_TOPIC, re.IGNORECASE)
_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to", "with"}

_ITEM = "\0"  # Marks where an item starts. Clean text never holds it.


def from_plain(text: str) -> list[str]:
    """The blocks of a text that has no markup."""
    lines = [line for line in _unwrapped(text.split("\n")) if line.strip()]
    return [block for line in lines for block in from_line(line, alone=len(lines) == 1)]


def from_line(line: str, *, alone: bool = False) -> list[str]:
    """The blocks of one line. A line that is `alone` may be a whole flattened posting."""
    marked = _mark_counters(_mark_bullets(f" {line.strip()}"))
    blocks: list[str] = []
    parts = marked.split(_ITEM)
    for position, part in enumerate(parts):
        pieces = list(_cut_at_gaps(part.strip())) if alone else [part.strip()]
        pieces = [" ".join(piece.split()) for piece in pieces if piece]
        if position and pieces:
            # Between two items, plain sentences belong to the first.
            if position < len(parts) - 1 and _are_sentences(pieces[1:]) and "   " not in part:
                pieces = [" ".join(pieces)]
            blocks.append(f"- {pieces.pop(0)}")
        for piece in pieces:
            blocks += _headed(piece)
    return blocks


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Join the lines that an editor broke in mid-sentence."""
    held: list[str] = []
    for line in map(str.strip, lines):
        wrapped = held and len(held[-1]) > 50 and line and not _SENTENCE_END.search(held[-1][-12:])
        if wrapped and (line[0].islower() and not line.startswith(("o ", "o\t", "http", "www."))):
            held.append(line)
        else:
            yield " ".join(held)
            held = [line]
    yield " ".join(held)


def _mark_bullets(text: str) -> str:
    text = _SIGN.sub(_mark_sign, _BULLET.sub(f" {_ITEM} ", text))
    dashes = list(_DASH.finditer(text))
    opening = [_follows_a_stop(text, dash.start()) for dash in dashes]
    if not any(opening):
        return text
    # Once a list has opened, a dash before a capital continues it, unless its items end in stops.
    unpunctuated = sum(opening) * 3 < len(dashes) * 2
    cuts, last = [], None
    for dash, opens in zip(dashes, opening, strict=True):
        continues = last and unpunctuated and text[dash.end()].isupper()
        if opens or (continues and last and "  " not in text[last : dash.start()]):
            cuts.append(dash.span())
            last = dash.end()
    return _mark(text, cuts)


def _mark_sign(sign: re.Match[str]) -> str:
    """A middle dot between a few words, as in `Paris · Remote`, only separates them."""
    short = len(sign.string) < 80 and sign.start() > 0 and _ITEM not in sign.string
    return sign[0] if short and sign.string[1] != "·" and "·" in sign[0] else f" {_ITEM} "


def _follows_a_stop(text: str, position: int) -> bool:
    before = text[max(position - 8, 0) : position]
    return not before or (
        before.endswith((" ", ":", ";", ".", "; and", "; or"))
        and not before.lower().endswith(("a.m.", "p.m."))
    )


def _mark_counters(text: str) -> str:
    """Mark runs like `1. … 2. …`. The numbers stay, because the text refers to them."""
    runs: list[list[int]] = []
    expected: dict[str, list[int]] = {}
    for counter in _COUNTER.finditer(text):
        value, start = counter[1], counter.start()
        style = counter[0].strip()
        opens = _follows_a_stop(text, start)
        if start == 0 and value.isdigit():
            runs.append([start, start])
        if value in "1aA" and (opens or (value == "1" and "(" not in style)):
            run = [start]
            runs.append(run)
        elif style in expected and (opens or text[counter.end() : counter.end() + 1].isupper()):
            run = expected.pop(style)
            run.append(start)
        else:
            continue
        following = str(int(value) + 1) if value.isdigit() else chr(ord(value) + 1)
        expected[style.replace(value, following)] = run
    starts = sorted({start for run in runs if len(run) > 1 for start in run})
    return _mark(text, [(start, start) for start in starts])


def _mark(text: str, spans: list[tuple[int, int]]) -> str:
    """Put an item's mark in the place of each span."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return f" {_ITEM} ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _cut_at_gaps(text: str) -> Iterator[str]:
    """Cut at the gaps that ended a paragraph, and not at those where a line was wrapped."""
    first, *rest = _GAP.split(text)
    held = [first]
    for gap, after in zip(rest[::2], rest[1::2], strict=True):
        ending = held[-1][-12:]
        if after[0].islower() and not after.startswith(("http", "www.")):
            cut = False
        elif _UNFINISHED.search(ending):
            cut = bool(_SENTENCE_END.search(ending)) and not ending.endswith(".")
        else:
            cut = len(gap) > 2 or after[0].isupper() or bool(_SENTENCE_END.search(ending))
        if cut:
            yield " ".join(held)
            held = []
        held.append(after)
    yield " ".join(held)


def _are_sentences(pieces: list[str]) -> bool:
    return all(
        piece.endswith((".", ";", " or", " and")) and piece[:4].istitle() for piece in pieces
    )


def _headed(paragraph: str) -> list[str]:
    """A paragraph as a heading, as a heading and what follows it, or as itself."""
    if not any(map(str.isalnum, paragraph)):
        return []  # A rule drawn with dashes or stars.
    if is_heading(paragraph):
        return [f"## {paragraph.rstrip(': ')}"]
    lead = _LABEL.match(paragraph[:60]) or _CAPITALS.match(paragraph)
    if lead and lead.end() < len(paragraph) and lead[1][0].isupper():
        known = _KNOWN_HEADING.fullmatch(lead[1])
        if known or (" " in lead[1] and lead[1].startswith(("THE ", "ABOUT "))):
            return [f"## {lead[1]}", paragraph[lead.end() :]]
    return [paragraph]


def is_heading(text: str) -> bool:
    words = text.rstrip(": ").split(maxsplit=7)
    if not 0 < len(words) < 7 or not text[0].isupper() or ":" in text.rstrip(": "):
        return False
    if _KNOWN_HEADING.fullmatch(text.rstrip(": ")) and text.endswith(":"):
        return True
    capitalised = all(word[0].isupper() or word in _SMALL_WORDS or word == "&" for word in words)
    named = text.endswith(":") or _KNOWN_HEADING.fullmatch(text) or text.startswith("About ")
    shouted = text.isupper() and len(text) > 7 and text[-1].isalpha()
    return capitalised and bool(named or shouted)
