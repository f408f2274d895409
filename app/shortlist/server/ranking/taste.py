"""How far a person's votes and words to avoid move each job, in points. No score changes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from shortlist.server.catalogue.listing import Indices, Listing, Mask
from shortlist.server.catalogue.terms import IN_TITLE, terms
from shortlist.server.matching.score import SIMILAR, average, similarity
from shortlist.server.ranking.decisions import Decisions

FOR_AN_AVOIDED_TITLE = -100
FOR_AN_AVOIDED_WORD = -20
FOR_A_REFUSAL = -200
FOR_SIMILAR_VOTES = 15
"""The most that being like the jobs liked can add, or being like those refused can take."""
VOTES_COMPARED = 25

Points = NDArray[np.int16]


class Taste:
    def __init__(
        self, connection: Connection, listing: Listing, decisions: Decisions, avoid: Sequence[str]
    ) -> None:
        self._connection = connection
        self._listing = listing
        self._decisions = decisions
        self._avoid = avoid
        self._avoided_titles = self._having(IN_TITLE)
        self.unwanted = self._avoided_titles | decisions.is_refused

    def _having(self, prefix: str) -> Mask:
        phrases = (tuple(prefix + term for term in terms(name)) for name in self._avoid)
        return self._listing.weigh(self._connection, dict.fromkeys(filter(None, phrases), 1)) > 0

    def for_words_and_refusals(self) -> Points:
        """These are for every listed job."""
        points = np.zeros(self._listing.size, np.int16)
        if self._avoid:
            points[self._avoided_titles] += FOR_AN_AVOIDED_TITLE
            points[self._having("")] += FOR_AN_AVOIDED_WORD
        points[self._decisions.is_refused] += FOR_A_REFUSAL
        return points

    def for_similar_votes(self, indices: Indices) -> Points:
        """These are for the jobs at `indices`. One vote says less than many."""
        rows, store = self._listing.records
        points = np.zeros(len(indices))
        has_record = rows[indices] >= 0
        for sign, numbers in ((1, self._decisions.liked), (-1, self._decisions.refused)):
            voted = rows[self._listing.indices(np.array(numbers[:VOTES_COMPARED], np.int64))]
            if len(voted := voted[voted >= 0]):
                records = store.records[rows[indices[has_record]]]
                similar = similarity(average(store.records[voted]), records)
                share = np.interp(similar, (SIMILAR / 2, SIMILAR), (0, 1))
                points[has_record] += (
                    sign * FOR_SIMILAR_VOTES * share * len(voted) / (len(voted) + 1)
                )
        return np.rint(points).astype(np.int16)
