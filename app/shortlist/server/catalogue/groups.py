"""Telling when several postings advertise one job."""

import hashlib
import re
import string

from shortlist.server.catalogue.terms import terms, words
from shortlist.server.postings.posting import Posting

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
    """The same for postings with one employer, title and text, whatever their dates and ids.

    A wrong group hides a job from the Carousel, so any other change of wording makes a new one.
    """
    title = [term for term in terms(posting.title) if term not in _NOTICE]
    wording = _lasting(f"{posting.description} {posting.qualifications} {posting.preferred}")
    # Bare rows, and those of no known employer, have too little else to tell them apart.
    place = "" if wording and posting.employer else posting.location
    names = "\0".join([*words(posting.employer), "", *title, "", *words(place), ""])
    return hashlib.sha256(names.encode() + wording).hexdigest()[:24]


def _lasting(text: str) -> bytes:
    """What a repost would keep of a text."""
    kept = []
    for piece in _FIGURE.split(text.lower()):
        month = _MONTH_AT_END.search(piece, max(0, len(piece) - _MONTH_LENGTH))
        kept.append(piece[: month.start()] if month else piece)
    letters = "".join(kept).encode().translate(None, _PUNCTUATION)
    return letters.replace(b"reposted", b"").replace(b"reposting", b"").replace(b"repost", b"")
