"""A résumé is all about the work that its owner has done, even if they are leaving it.

Where they name another occupation as their aim, what is known of that takes the place of most of
their own work.
"""

from typing import NamedTuple

import numpy as np

from shortlist.server.matching import occupations, summaries
from shortlist.server.matching.model import Vectors
from shortlist.server.matching.summaries import Profile

_NAMES_AN_OCCUPATION = (0.5, 0.64)
"""The likeness from which an aim may, and from which it surely does. "Leadership" does not."""
_REPLACED = 0.65


class Wanted(NamedTuple):
    """The work that a person is looking for."""

    profile: Profile
    occupations: Vectors
    """From 0 to 1, how far each is theirs."""
    change: float
    """From 0 to 1, how surely it is another occupation than their own."""


def wanted(profile: Profile, aims: int, may_be_leaving: bool) -> Wanted:
    """The first `aims` titles are work that they say they want, and the rest work they know."""
    weights = profile.title_weights / (profile.title_weights.max() or 1)
    rows = occupations.classify(profile) * weights[:, None]
    if not 0 < aims < len(rows):
        return Wanted(profile, rows.max(axis=0), 0)
    known = occupations.examples()
    likeness = occupations.title_likeness(profile.titles[:aims])
    named = likeness.argmax(axis=1)
    sureness = np.interp(likeness.max(axis=1), _NAMES_AN_OCCUPATION, (0, 1)).astype(np.float32)
    own = rows[aims].argmax()
    # A neighbour counts neither way: a nurse "moving into paediatrics" is not becoming a doctor.
    leaving = may_be_leaving * sureness[known.families[named] != known.families[own]].sum()
    change = float(leaving / max(leaving + sureness[named == own].sum(), 1))

    described = [summaries.profile_of(known.described[place].tobytes()) for place in named]
    for place, one in enumerate(described):
        rows[place] += sureness[place] * (occupations.classify(one)[0] - rows[place])
    rows[aims:] *= 1 - change
    share = _REPLACED * change
    weights[aims:] *= 1 - share
    body = summaries.unit(sureness @ np.array([one.body for one in described]))
    words = summaries.unit(sureness @ np.array([one.words for one in described]))
    moved = Profile(
        titles=profile.titles,
        title_weights=weights,
        body=_between(profile.body, body, share),
        words=_between(profile.words, words, share),
    )
    return Wanted(moved, rows.max(axis=0), change)


def _between(start: Vectors, end: Vectors, share: float) -> Vectors:
    return summaries.unit(start + np.float32(share) * (end - start))
