"""What one row cannot tell, and the whole file can.

Each answer costs another pass over the file, so it is worked out only when a row first needs it.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from shortlist.server.postings import dates, pay
from shortlist.server.postings.characters import one_line

Fields = Mapping[str, tuple[str, str]]
"""The column and value of each field that a row fills."""


class Conventions:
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
        return self._date_order or dates.order_shown_by(self._values("posted", "closes"))

    @cached_property
    def decimal_mark(self) -> pay.DecimalMark | None:
        return self._decimal_mark or pay.mark_shown_by(self._values("pay_min", "pay_max", "pay"))

    @cached_property
    def public_references(self) -> set[str]:
        """The jobs that have a listing for outsiders."""
        return {
            row["reference"][1]
            for row in self._rows()
            if "reference" in row and not is_internal(row)
        }

    def _values(self, *fields: str) -> Iterator[str]:
        return (one_line(row[name][1]) for row in self._rows() for name in fields if name in row)


def is_internal(row: Fields) -> bool:
    return "audience" in row and row["audience"][1].lower() == "internal"
