"""Records from a file, whose content tells its format."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path

from shortlist.server.postings.columns import Columns
from shortlist.server.postings.posting import Skipped
from shortlist.server.postings.tables import Record, read_csv


def read_records(path: Path, columns: Columns) -> Iterator[Record | Skipped]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as data:
        with io.TextIOWrapper(data, "utf-8-sig", newline="") as text:
            yield from read_csv(text, columns)
