"""What is needed to filter and order every listed job, as arrays in memory.

Each array has one index for each job, newest first. So a set of jobs is a mask, and a stable sort
of its indices leaves ties newest first. A listing never changes. When jobs do, the next listing is
made from the last one and the rows of those jobs alone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Row, bindparam, case, func, select

from shortlist.server.catalogue import changes, index
from shortlist.server.catalogue.arrays import Column, Numeric, Text, splicer
from shortlist.server.catalogue.arrays import Indices as Indices
from shortlist.server.catalogue.arrays import Mask as Mask
from shortlist.server.catalogue.caching import Cache
from shortlist.server.catalogue.index import Numbers
from shortlist.server.catalogue.jobs import LISTED, in_chunks
from shortlist.server.catalogue.prepared import RecordColumn
from shortlist.server.catalogue.terms import Phrase
from shortlist.server.storage.tables import jobs

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]

ROWS_AT_ONCE = 5000
SMALL_CATALOGUE = 2000

_HOURLY = case((jobs.c.pay_period == "hour", func.coalesce(jobs.c.pay_max, jobs.c.pay_min)))


class Listing:
    numbers = Numeric(jobs.c.number, np.int64)
    sample = Numeric(jobs.c.sample, np.bool_)
    withdrawn = Numeric(jobs.c.withdrawn, np.bool_)
    remote = Numeric(jobs.c.remote, np.bool_)
    hybrid = Numeric(jobs.c.hybrid, np.bool_)
    posted = Numeric(jobs.c.posted, np.int32, lambda day: day.toordinal() if day else 0)
    closes = Numeric(jobs.c.closes, np.int32, lambda day: (day or date.max).toordinal())
    first_seen = Numeric(func.coalesce(jobs.c.first_seen, 0), np.float64)
    pay = Numeric(func.coalesce(jobs.c.annual_max, jobs.c.annual_min, 0), np.float64)
    """The top of the range for a year, or 0 if that is unknown."""
    hourly_pay = Numeric(func.coalesce(_HOURLY, 0), np.float64)
    """The top of the range, or 0 unless the job is paid by the hour."""
    currencies = Text(jobs.c.currency)
    titles = Text(jobs.c.title)
    employers = Text(jobs.c.employer)
    employer_keys = Text(jobs.c.employer_key)
    locations = Text(jobs.c.location)
    places = Text(jobs.c.places)
    groups = Text(jobs.c.group_key)
    records = RecordColumn()

    def __init__(self, connection: Connection, last: "Listing | None" = None) -> None:
        self.change_number = changes.latest(connection)  # First, so that no row is older than it.
        changed = None
        if last:
            changed = changes.jobs_between(connection, last.change_number, self.change_number)
        self.jobs_changed: int = last.jobs_changed + len(changed or last.numbers) if last else 0
        """A running count, by which a statistic of the catalogue can tell how old it is."""
        # Codebooks keep the values of jobs that have gone, so now and then they start afresh.
        if last and changed is not None and self.jobs_changed < last._afresh_at:
            self._afresh_at: int = last._afresh_at
            self.codebooks: dict[str, Any] = last.codebooks
            chunks = (connection.execute(_SOME, {"numbers": c}).all() for c in in_chunks(changed))
            self.arrays: Arrays = last._with(changed, self._to_arrays(chunks))
        else:
            self.codebooks = {column.name: column.new_codebook() for column in _COLUMNS}
            self.arrays = self._to_arrays(connection.execute(_ALL).partitions(ROWS_AT_ONCE))
            self._afresh_at = self.jobs_changed + 3 * len(self.numbers) + 10 * ROWS_AT_ONCE
        self.size = len(self.numbers)

    @property
    def samples_only(self) -> bool:
        return bool(self.size and self.sample.all())

    def indices(self, numbers: Numbers) -> Indices:
        """Where those of the jobs are that are listed."""
        found = self._index_of[numbers[numbers < len(self._index_of)]]
        return found[found > 0].astype(np.intp) - 1

    def mask(self, numbers: Numbers) -> Mask:
        mask = np.zeros(self.size, dtype=bool)
        mask[self.indices(numbers)] = True
        return mask

    def closed(self) -> Mask:
        return self.withdrawn | (self.closes < date.today().toordinal())

    def weigh(self, connection: Connection, weights: Mapping[Phrase, int]) -> NDArray[np.int64]:
        """For each job, the total weight of the phrases that it has."""
        totals = np.zeros(self.size, dtype=np.int64)
        for phrase, numbers in index.postings_lists(connection, weights).items():
            totals[self.indices(numbers)] += weights[phrase]
        return totals

    def grouped_with(self, numbers: Numbers) -> Mask:
        """These postings, and every other of the same jobs."""
        wanted = np.zeros(len(self.groups.values), bool)
        wanted[self.groups.codes[self.indices(numbers)]] = True
        return wanted[self.groups.codes]

    def one_a_group(self, indices: Indices) -> Indices:
        """The first posting of each job, in the same order."""
        groups, positions = self.groups.codes[indices], np.arange(len(indices), dtype=np.int32)
        first = np.full(len(self.groups.values), len(indices), dtype=np.int32)
        np.minimum.at(first, groups, positions)
        return indices[np.flatnonzero(first[groups] == positions)]

    @cached_property
    def _index_of(self) -> NDArray[np.int32]:
        """By a job's number, one more than its index, or 0."""
        table = np.zeros(self.numbers.max(initial=0) + 1, dtype=np.int32)
        table[self.numbers] = np.arange(1, self.size + 1, dtype=np.int32)
        return table

    def _to_arrays(self, chunks: Iterable[Sequence[Row[*tuple[Any, ...]]]]) -> Arrays:
        def parts() -> Iterator[list[NDArray[Any]]]:
            yield [column.to_array((), self.codebooks[column.name]) for column in _COLUMNS]
            for rows in filter(None, chunks):
                pairs = zip(_COLUMNS, zip(*rows, strict=True), strict=True)
                yield [column.to_array(each, self.codebooks[column.name]) for column, each in pairs]

        joined = map(np.concatenate, zip(*parts(), strict=True))
        arrays = {column.name: array for column, array in zip(_COLUMNS, joined, strict=True)}
        arrays["age"] = -((arrays["posted"].astype(np.int64) << 32) + arrays["numbers"])
        order = np.argsort(arrays["age"])
        return {name: array[order] for name, array in arrays.items()}

    def _with(self, changed: list[int], rows: Arrays) -> Arrays:
        """These arrays, with `rows` in place of the changed jobs."""
        kept = ~self.mask(np.array(changed, dtype=np.int64))
        splice = splicer(kept, np.searchsorted(self.arrays["age"], rows["age"]))
        return {name: splice(array, rows[name]) for name, array in self.arrays.items()}


_COLUMNS = [value for value in vars(Listing).values() if isinstance(value, Column)]
_ALL = select(*(column.expression for column in _COLUMNS)).where(LISTED)
_SOME = _ALL.where(jobs.c.number.in_(bindparam("numbers")))

current_listing: Cache[Listing] = Cache(
    lambda connection, listing: listing.change_number == changes.latest(connection), Listing
)


def statistic(make: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """Keep a function's result until a twentieth of the jobs have changed, or any of a few."""

    def is_current(connection: Connection, kept: tuple[int, T]) -> bool:
        listing = current_listing(connection)
        allowed = listing.size // 20 if listing.size > SMALL_CATALOGUE else 0
        return listing.jobs_changed - kept[0] <= allowed

    cache: Cache[tuple[int, T]] = Cache(
        is_current,
        lambda connection, _: (current_listing(connection).jobs_changed, make(connection)),
    )
    return lambda connection: cache(connection)[1]
