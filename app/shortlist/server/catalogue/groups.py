"""Recognising when several postings advertise one job."""

import hashlib
import re
import string

import numpy as np

from shortlist.server.catalogue.terms import terms, words
from shortlist.server.postings.posting import Posting

DISTINCTIVE_LETTERS = 120

_LEGAL_FORMS = frozenset(words("inc incorporated llc llp ltd limited corp corporation co plc gmbh"))
_TITLE_PART = re.compile(r"[(),|–—]| - ")
_TOWN = r"[A-Z][a-z.]+(?: [A-Z][a-z.]+){0,2}"
_PLACE_OR_HEADING = re.compile(
    rf"## [^\n]{{0,40}}\n|Location: {_TOWN}(?:, [A-Z]{{2}})?|{_TOWN}, [A-Z]{{2}}\b"
)
_MARKS = re.compile("[\u00a0\u2000-\u206f]")
_NOTICE = frozenset(terms("re repost posted readvertised amended revised updated extended"))
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Dates, sums and ids, but not a small number on its own, as in "5+ years". Every match starts at a
# digit, which is quick to look for, so a month that comes first is taken off afterwards.
_FIGURE = re.compile(rf"\d(?:\d?(?:st|nd|rd|th)? {_MONTH}\b|[\w,./:-]+\w|\d?,)")
_MONTH_AT_END = re.compile(rf"\b{_MONTH}\.? $")
_MONTH_LENGTH = len(" september. ")
_PUNCTUATION = (string.punctuation + string.whitespace).encode()


def group_key(posting: Posting) -> str:
    """The same for postings with one title and text, whatever their dates, sums, ids and towns.

    A wrong group hides a job, so any other change of wording makes a new one. A text of some length
    is one job whoever posts it, as agencies do. A shorter one needs the same employer, and a bare
    row the same place too.
    """
    title = [term for term in terms(_without_place(posting)) if term not in _NOTICE]
    wording = _lasting(f"{posting.description}\n{posting.qualifications}\n{posting.preferred}")
    distinctive = len(wording) >= DISTINCTIVE_LETTERS
    employer = [] if distinctive else [w for w in words(posting.employer) if w not in _LEGAL_FORMS]
    place = "" if distinctive or (wording and employer) else posting.location
    names = "\0".join([*employer, "", *title, "", *words(place), ""])
    # Sites put a posting's sections in different orders, so only the count of each letter is kept.
    counts = np.bincount(np.frombuffer(wording, np.uint8)).astype("<u4").tobytes()
    return hashlib.sha256(names.encode() + counts).hexdigest()[:24]


def _without_place(posting: Posting) -> str:
    """The title, less any part that only repeats the location, as in "Nurse (Leeds)"."""
    location = set(words(posting.location))
    first, *parts = _TITLE_PART.split(posting.title)
    return " ".join([first, *(part for part in parts if not location.issuperset(words(part)))])


def _lasting(text: str) -> bytes:
    """What a repost would keep of a text."""
    kept = []
    for piece in _FIGURE.split(_PLACE_OR_HEADING.sub("", text).lower()):
        month = _MONTH_AT_END.search(piece, max(0, len(piece) - _MONTH_LENGTH))
        kept.append(piece[: month.start()] if month else piece)
    letters = _MARKS.sub("", "".join(kept)).encode().translate(None, _PUNCTUATION)
    return letters.replace(b"reposted", b"").replace(b"reposting", b"").replace(b"repost", b"")
