"""Records from an xlsx workbook."""

import tempfile
import warnings
from array import array
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any, BinaryIO

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from shortlist.server.postings import tables
from shortlist.server.postings.columns import Columns
from shortlist.server.postings.posting import Skipped, UnreadableFile

_CELLS = f"{{{SHEET_MAIN_NS}}}"


def read_workbook(data: BinaryIO, columns: Columns) -> Iterator[tables.Record | Skipped]:
    """Reads the sheet that is most like a table of postings, and any that are nearly as like."""
    try:
        with tempfile.TemporaryFile() as spool, closing(_open(data, spool)) as workbook:
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            fits = [_fit(sheet, columns) for sheet in sheets]
            for sheet, fit in zip(sheets, fits, strict=True):
                if fit * 2 > max(fits) or not any(fits):
                    yield from tables.read_table(_rows(sheet), columns)
    except UnreadableFile:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part.
        raise UnreadableFile(
            "The file is a damaged workbook or another kind of zip file. "
            "Unpack it, or save it again as xlsx or CSV."
        ) from error


def _open(data: BinaryIO, spool: IO[bytes]) -> Any:
    reader = _Reader(data, _SharedStrings(spool))
    if sum(part.file_size for part in reader.archive.infolist()) > tables.MAX_BYTES:
        raise UnreadableFile(f"The workbook holds over {tables.MAX_BYTES // 10**9} GB. Split it.")
    with warnings.catch_warnings(action="ignore"):  # About styles and the like.
        reader.read()
    return reader.wb


def _fit(sheet: Any, columns: Columns) -> int:
    top = islice(_rows(sheet), tables.HEADER_ROWS)
    found = (columns.sources(tuple(cell for cell in row if len(cell) < 200)) for row in top)
    return max((len(sources) for sources in found if "title" in sources), default=0)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs understate them.
    return ([_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return tables.number_text(cell)
    return "" if cell is None else unescape(str(cell))


class _SharedStrings:
    """A workbook's texts, on disk. In memory they would be the whole file, unpacked."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._ends = array("Q", [0])

    def load(self, part: IO[bytes]) -> None:
        for _, entry in etree.iterparse(part, tag=f"{_CELLS}si", resolve_entities=False):
            runs = [*entry.iterfind(f"{_CELLS}t"), *entry.iterfind(f"{_CELLS}r/{_CELLS}t")]
            self._spool.write("".join(run.text or "" for run in runs).encode())
            self._ends.append(self._spool.tell())
            entry.clear()
            while entry.getprevious() is not None:
                del entry.getparent()[0]

    def __getitem__(self, index: int) -> str:
        self._spool.seek(self._ends[index])
        return self._spool.read(self._ends[index + 1] - self._ends[index]).decode()


class _Reader(ExcelReader):
    def __init__(self, data: BinaryIO, strings: _SharedStrings) -> None:
        super().__init__(data, read_only=True, data_only=True, keep_links=False)
        self.shared_strings: Any = strings

    def read_strings(self) -> None:
        if found := self.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
            with self.archive.open(found.PartName[1:]) as part:
                self.shared_strings.load(part)
