"""The licences without which a person may not do a job."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from shortlist.server.matching.terms import terms

DRIVING = "a driver’s license"
"""So many have one and leave it off their résumé that its absence proves nothing."""


class _Licence(NamedTuple):
    asked: re.Pattern[str]
    held: re.Pattern[str]


def _licence(asked: str, also_held: str = "") -> _Licence:
    held = f"{asked}|{also_held}" if also_held else asked
    return _Licence(*(re.compile(rf"\b(?:{text})", re.IGNORECASE) for text in (asked, held)))


# These read texts that have been `spelled_out`, in which "RN" is "Registered Nurse".
_KNOWN = {
    "admission to the bar": _licence(
        r"(?:admi(?:ssion|tted)|member|good standing).{0,50}\bbar\b|bar (?:admission|member)"
        r"|to practi[cs]e law|attorney.{0,20} (?:admitted|licensed)"
        r"|admitted (?:and|in) .{0,6}good standing",
        r"admitted (?:in|to)|esq\b|state bar|attorney(?![’']s|s\b| general)|solicitor|barrister",
    ),
    "a nurse practitioner’s license": _licence(r"nurse practitioner", r"(?-i:[AF]?NP\b|APRN)"),
    "a registered nurse’s license": _licence(
        r"registered (?:professional )?nurse|nursing licen",
        r"nurse practitioner|(?:staff|charge) nurse",
    ),
    "a practical nurse’s license": _licence(r"(?:practical|vocational) nurse", "registered nurse"),
    "a medical license": _licence(
        r"practi[cs]e medicine|medical licen[sc]e|board (?:certifi|eligib).{0,70}specialty",
        r"(?-i:^MD\b|, (?:MD|DO)$|MBBS)|doctor of medicine|attending physician|board.certified",
    ),
    "a professional engineer’s license": _licence(
        r"professional engineer(?!ing (?!licen))|(?-i:P\.?E\b)",
        r"(?:licensed|chartered) (?:\w+ )?engineer|(?-i:P\.?Eng\b)",
    ),
    "a landscape architect’s license": _licence(
        r"(?:registered|licensed|(?:registration|licen[sc]e) as an?) landscape architect",
        r"(?-i:RLA\b|PLA\b)",
    ),
    "an architect’s license": _licence(
        r"(?:registered|licensed|(?:registration|licen[sc]e) as an?) architect",
        r"(?-i:, RA\b|AIA\b)",
    ),
    "a CPA license": _licence(r"certified public accountant(?!s)", "chartered accountant"),
    "an internal auditor’s certificate": _licence(r"certified internal auditor", r"(?-i:CIA\b)"),
    "a social work license": _licence(
        r"(?:licensed|certified) (?:\w+ ){0,2}social work|social work licen"
    ),
    "a teaching certificate": _licence(
        r"teach(?:ing|er) (?:certif|licen|credential)", "certified teacher"
    ),
    "a commercial driver’s license": _licence(r"commercial driver"),
    DRIVING: _licence(r"(?<!commercial )driv(?:er|ing)\W{0,2}s?\W? licen", "commercial driver"),
}
_MENTION = re.compile(
    r"licen[sc]|\bregistration|certifi(?:ed|cat)|\bbar\b|admitted|admission to|credential",
    re.IGNORECASE,
)
_OTHER = re.compile(
    r"\b(?:licen[sc]e|certificate) (?:as|to practi[cs]e(?: as)?) (?:an? )?"
    r"(?P<after>(?:[\w-]+ ?){1,4}?)"
    r"(?= issued| in | from | with | of | and | or |[,;.(]|$)"
    r"|(?:^|\b(?:an?|valid|current|active) )(?P<before>(?:(?!(?:an?|and|or|valid) )[\w’'-]+ ){1,6})"
    r"licen[sc]e\b",
    re.IGNORECASE,
)
_NOT_A_TRADE = terms("active registered general class hold have full unrestricted this such united")
_NOT_YET = re.compile(
    r"candidate|pursuing|in progress|plan(?:ning)? to|studying|eligible|expired|lapsed|pending"
    r"|preparing for|working towards?|awaiting|\bexam\b",
    re.IGNORECASE,
)


def licences_asked(text: str) -> list[str]:
    """The licences that a requirement names. Any one of them is taken to be enough."""
    if not _MENTION.search(text):
        return []
    known = [name for name, licence in _KNOWN.items() if licence.asked.search(text)]
    if "a medical license" in known:
        return ["a medical license"]
    if known:
        return (
            [name for name in known if name != DRIVING]
            if " or " not in text and known[1:]
            else known
        )
    trades = (found["after"] or found["before"] for found in _OTHER.finditer(text))
    return [f"a license ({trade.strip()})" for trade in trades if _trade(trade)][:1]


def licences_held(line: str) -> list[str]:
    """Of the well-known licences, those that a line of a résumé shows."""
    clauses = [clause for clause in line.split(";") if not _NOT_YET.search(clause)]
    return [name for name, known in _KNOWN.items() if any(map(known.held.search, clauses))]


def mentions_licence(line: str) -> bool:
    return bool(_MENTION.search(line))


def trade_of(name: str) -> frozenset[str]:
    """The terms that tell a little-known licence from others. A well-known one has none."""
    return frozenset() if name in _KNOWN else _trade(name)


def _trade(text: str) -> frozenset[str]:
    return terms(text) - _NOT_A_TRADE


def as_bits(names: Iterable[str]) -> int:
    """A bit for each well-known licence, and one more for all the others."""
    places = {name: place for place, name in enumerate(_KNOWN)}
    return sum({1 << places.get(name, len(places)) for name in names})
