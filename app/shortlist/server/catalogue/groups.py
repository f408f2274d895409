"""Telling when several postings advertise one job."""

import hashlib
import re
from functools import lru_cache

from shortlist.server.catalogue.terms import terms, words
from shortlist.server.postings.posting import Posting

_NOTICE = frozenset(terms("re repost posted readvertised amended revised updated extended"))
_MONTHS = frozenset(
    terms(
        "january february march april may june july august september october november december"
        " jan feb mar apr jun jul aug sep sept oct nov dec"
    )
)
# A small number on its own, as in "5+ years", is part of the job. Dates, sums and ids are not.
_SMALL_NUMBER = re.compile(r"\(?\d\d?\+?\)?")


def group_key(posting: Posting) -> str:
    """The same for postings with one employer, title and text, whatever their dates and ids.

    A wrong group hides a job from the Carousel, so any other change of wording makes a new one.
    """
    title = [term for term in terms(posting.title) if term not in _NOTICE]
    text = f"{posting.description} {posting.qualifications} {posting.preferred}".split()
    wording = "".join(map(_lasting, text))
    # Bare rows, and those of no known employer, have too little else to tell them apart.
    place = "" if wording and posting.employer else posting.location
    key = "\0".join([*words(posting.employer), "", *title, "", *words(place), "", wording])
    return hashlib.sha256(key.encode()).hexdigest()[:24]


@lru_cache(maxsize=100_000)
def _lasting(word: str) -> str:
    """What a repost would keep of a word."""
    if any(map(str.isdigit, word)) and not _SMALL_NUMBER.fullmatch(word):
        return ""
    return "".join(term for term in terms(word) if term not in _NOTICE and term not in _MONTHS)
