"""How far a person's taste moves each job up or down their list, in points. No score changes."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from sqlalchemy import Connection

from shortlist.server.catalogue import jobs
from shortlist.server.catalogue.listing import Listing, Mask
from shortlist.server.catalogue.terms import IN_TITLE, terms
from shortlist.server.matching import summaries
from shortlist.server.matching.model import Vectors
from shortlist.server.matching.points import NEIGHBOURING_WORK
from shortlist.server.ranking.taste import Taste

# Enough to put a role that someone is moving into beside the work that they have done.
FOR_A_ROLE = 70
FOR_AN_AVOIDED_TITLE = -100
FOR_AN_AVOIDED_WORD = -20
FOR_A_REFUSAL = -200
FOR_SIMILAR_VOTES = 15
"""The most that being like the jobs liked can add, or being like those refused can take."""
VOTES_COMPARED = 25
# The likeness from which a shift begins, and that which earns all of it. A role's bare name is
# never as like a posting as another posting can be.
_LIKE_A_ROLE = (0.25, 0.45)
_LIKE_A_JOB = (NEIGHBOURING_WORK, 0.55)

Likeness = Callable[[bytes], Vectors]
"""From a summary to each listed job's likeness to it."""


def by_words(connection: Connection, listing: Listing, taste: Taste) -> Vectors:
    """For words to avoid and for refused jobs, which need no model."""

    def having(names: Sequence[str], place: str) -> Mask:
        phrases = (tuple(place + term for term in terms(name)) for name in names)
        return listing.weigh(connection, dict.fromkeys(filter(None, phrases), 1)) > 0

    refused = listing.grouped_with(np.array(jobs.numbers_of(connection, taste.refused), np.int64))
    shifts = (
        FOR_AN_AVOIDED_TITLE * having(taste.avoid, IN_TITLE)
        + FOR_AN_AVOIDED_WORD * having(taste.avoid, "")
        + FOR_A_REFUSAL * refused
    )
    return np.asarray(shifts, np.float32)


def for_roles(likeness: Likeness, roles: Sequence[bytes]) -> Vectors | float:
    if not roles:
        return 0
    return FOR_A_ROLE * _share(np.max([likeness(role) for role in roles], axis=0), _LIKE_A_ROLE)


def for_votes(likeness: Likeness, voted: Sequence[bytes]) -> Vectors | float:
    """For being like the average of these jobs. One vote says less than many."""
    if not voted:
        return 0
    confidence = len(voted) / (len(voted) + 1)
    return FOR_SIMILAR_VOTES * confidence * _share(likeness(_average(voted)), _LIKE_A_JOB)


def _share(likeness: Vectors, between: tuple[float, float]) -> Vectors:
    return np.interp(likeness, between, (0, 1)).astype(np.float32)


def _average(voted: Sequence[bytes]) -> bytes:
    rows = np.frombuffer(b"".join(voted), summaries.SUMMARY)
    average = np.zeros(1, summaries.SUMMARY)
    for name in ("title", "body"):
        total = summaries.unpacked(rows[name]).sum(axis=0)
        average[name] = summaries.packed(total / (np.linalg.norm(total) or 1))
    words: Counter[int] = Counter()
    for row in rows:
        words.update(dict(zip(row["words"].tolist(), row["weights"].tolist(), strict=True)))
    buckets, weights = zip(*words.most_common(summaries.WORDS), strict=True)
    average["words"][0, : len(buckets)] = buckets
    average["weights"][0, : len(buckets)] = 255 * np.array(weights) / (np.linalg.norm(weights) or 1)
    return average.tobytes()
