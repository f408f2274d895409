"""What one row cannot tell, and the whole file can.

The answers cost a second pass over the file, so it is made only when a row first needs one.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from shortlist.server.postings import dates, pay
from shortlist.server.postings.characters import one_line

Fields = Mapping[str, tuple[str, str]]
"""The column and value of each field that a row fills."""


@dataclass
class _Survey:
    dates: set[str] = field(default_factory=set)
    amounts: set[str] = field(default_factory=set)
    public_references: set[str] = field(default_factory=set)


class Conventions:
    """`date_order` and `decimal_mark`, where the user gave them, overrule the file."""

    def __init__(
        self,
        rows: Callable[[], Iterator[Fields]],
        date_order: dates.DateOrder | None,
        decimal_mark: pay.DecimalMark | None,
    ) -> None:
        self._rows = rows
        self._date_order = date_order
        self._decimal_mark = decimal_mark

    @cached_property
    def date_order(self) -> dates.DateOrder | None:
        return self._date_order or dates.order_shown_by(self._survey.dates)

    @cached_property
    def decimal_mark(self) -> pay.DecimalMark | None:
        return self._decimal_mark or pay.mark_shown_by(self._survey.amounts)

    def is_internal_only(self, row: Fields) -> bool:
        """Whether the job has an internal listing and no other."""
        return _is_internal(row) and _values(row, "reference").isdisjoint(
            self._survey.public_references
        )

    @cached_property
    def _survey(self) -> _Survey:
        survey = _Survey()
        for row in self._rows():
            survey.dates |= _values(row, "posted", "closes")
            survey.amounts |= _values(row, "pay_min", "pay_max", "pay")
            if not _is_internal(row):
                survey.public_references |= _values(row, "reference")
        return survey


def _values(row: Fields, *fields: str) -> set[str]:
    return {one_line(row[name][1][:200]) for name in fields if name in row}


def _is_internal(row: Fields) -> bool:
    return "audience" in row and row["audience"][1].lower() == "internal"
