"""Postings from a file, one at a time."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from shortlist.server.postings.columns import Columns
from shortlist.server.postings.conventions import Conventions, Fields
from shortlist.server.postings.dates import DateOrder
from shortlist.server.postings.files import read_records
from shortlist.server.postings.links import check_template
from shortlist.server.postings.pay import DecimalMark
from shortlist.server.postings.posting import Posting, Skipped, UnreadableFile
from shortlist.server.postings.rows import Row


def read_postings(
    path: Path,
    *,
    mapping: Mapping[str, str] | None = None,
    url_template: str = "",
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
    on_unread: Callable[[list[str]], object] | None = None,
) -> Iterator[tuple[int, Posting] | Skipped]:
    """Each posting with its row number, or the reason why a row gave none.

    `mapping` names the column for a field; `on_unread` is told, at the end, of the columns that
    filled none. `UnreadableFile` may come at any point, so change nothing until the end. A file
    with no posting is unreadable: it must not close every job.
    """
    check_template(url_template)
    columns = Columns(mapping or {})

    def every_row() -> Iterator[Fields]:
        records = read_records(path, columns)
        return (columns.pick(record[1]) for record in records if not isinstance(record, Skipped))

    conventions = Conventions(every_row, date_order, decimal_mark)
    found, first_skipped = False, None
    for record in read_records(path, columns):
        if isinstance(record, Skipped):
            result: tuple[int, Posting] | Skipped = record
        else:
            result = Row(record[0], columns.pick(record[1]), conventions).read(url_template)
        if isinstance(result, Skipped):
            first_skipped = first_skipped or result
        else:
            found = True
        yield result
    if not found:
        why = f" Row {first_skipped.row}: {first_skipped.cause}." if first_skipped else ""
        raise UnreadableFile(f"The file holds no postings.{why}")
    if on_unread and columns.unread:
        on_unread(columns.unread)
