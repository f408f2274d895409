"""What is needed to order every listed job, as arrays in memory: about 10 MB for 50,000.

Each array has one place for each job, newest first. So a set of jobs is a mask, and a stable sort
of its places leaves ties newest first.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, case, func, select

from shortlist.server.catalogue import index
from shortlist.server.catalogue.index import Numbers
from shortlist.server.catalogue.jobs import (
    LISTED,
    NEWEST_FIRST,
    edition,
    once_an_edition,
)
from shortlist.server.catalogue.terms import Phrase
from shortlist.server.storage.tables import jobs

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]

_ROWS = (
    select(
        *jobs.c["number", "withdrawn", "closes", "group_key", "employer_key", "currency"],
        *jobs.c["sample", "title"],
        func.coalesce(jobs.c.annual_max, jobs.c.annual_min, 0),
        case(
            (jobs.c.pay_period == "hour", func.coalesce(jobs.c.pay_max, jobs.c.pay_min, 0)), else_=0
        ),
    )
    .where(LISTED)
    .order_by(*NEWEST_FIRST)
)


class Listing:
    def __init__(self, connection: Connection) -> None:
        self.edition = edition(connection)  # Read first, so that it is never later than the rows.
        rows = connection.execute(_ROWS).all()
        columns = zip(*rows, strict=True) if rows else [()] * len(_ROWS.selected_columns)
        numbers, withdrawn, closes, groups, employers, currencies, *others = columns
        sample, titles, pay, hourly = others
        self.size = len(rows)
        self.samples_only = bool(rows) and all(sample)
        self.numbers: Numbers = np.array(numbers, dtype=np.int64)
        self._highest = max(numbers, default=0)
        self.titles: Sequence[str] = titles
        self.withdrawn: Mask = np.array(withdrawn, dtype=bool)
        self.closes = np.array([(day or date.max).toordinal() for day in closes], dtype=np.int64)
        self.pay = np.array(pay, dtype=float)
        """The top of the range for a year, or 0 if that is unknown."""
        self.hourly_pay = np.array(hourly, dtype=float)
        """The top of the range, or 0 unless the job is paid by the hour."""
        self.groups = _codes(groups, dict.fromkeys(groups))
        self.employer_names: list[str] = list(dict.fromkeys(employers))
        self.employers = _codes(employers, self.employer_names)
        # The commonest is 0, and so is a currency that the posting does not name.
        named = [name for name, _ in Counter(filter(None, currencies)).most_common()]
        self.currencies = np.maximum(_codes(currencies, ["", *named]) - 1, 0)
        self.likeness_to: dict[str, NDArray[np.int64]] = {}
        """For a résumé that many visitors share, each job's likeness to it, once that is known."""

    def mask(self, numbers: Numbers) -> Mask:
        return _is_in(self.numbers, numbers, self._highest)

    def closed(self) -> Mask:
        return self.withdrawn | (self.closes < date.today().toordinal())

    def weigh(self, connection: Connection, weights: Mapping[Phrase, int]) -> NDArray[np.int64]:
        """For each job, the total weight of the phrases that it has."""
        totals = np.zeros(self.size, dtype=np.int64)
        for phrase, numbers in index.holders(connection, weights).items():
            totals += weights[phrase] * self.mask(numbers)
        return totals

    def grouped_with(self, numbers: Numbers) -> Mask:
        """These postings, and every other of the same jobs."""
        return _is_in(self.groups, self.groups[self.mask(numbers)], self.size)

    def one_a_group(self, places: Places) -> Places:
        """The first posting of each job, in the same order."""
        _, firsts = np.unique(self.groups[places], return_index=True)
        return places[np.sort(firsts)]


current_listing = once_an_edition(Listing)


def _is_in(values: Numbers, wanted: Numbers, highest: int) -> Mask:
    """`np.isin`, less the checks that are most of its time, for values from 0 to `highest`."""
    table = np.zeros(highest + 1, dtype=bool)
    table[wanted[wanted <= highest]] = True
    return table[values]


def _codes(values: Iterable[str], distinct: Iterable[str]) -> NDArray[np.int64]:
    code = {value: place for place, value in enumerate(distinct)}
    return np.array([code[value] for value in values], dtype=np.int64)
