"""Records from an xlsx workbook.

openpyxl finds the sheets and the date formats. The cells are read here, because its own readers
keep something of every row and fill in every empty cell, and formatting alone makes millions.
"""

import tempfile
import warnings
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any, BinaryIO, NamedTuple

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from shortlist.server.postings import tables
from shortlist.server.postings.columns import MAX_COLUMNS, Columns
from shortlist.server.postings.posting import Ambiguous, Skipped, UnreadableFile

_CELLS = f"{{{SHEET_MAIN_NS}}}"


class _Sheet(NamedTuple):
    name: str
    visible: bool
    part: str


def read_workbook(
    data: BinaryIO, columns: Columns, sheet: str | None
) -> Iterator[tables.Record | Skipped]:
    try:
        with tempfile.TemporaryFile() as spool:
            workbook = _Workbook(data, _SharedStrings(spool))
            for chosen in _choose_sheets(workbook, columns, sheet):
                yield from tables.read_table(workbook.rows(chosen), columns, separated=False)
    except UnreadableFile:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part.
        raise UnreadableFile(
            "The file is a damaged workbook or another kind of document. "
            "Save it again as xlsx or CSV."
        ) from error


def _choose_sheets(workbook: "_Workbook", columns: Columns, wanted: str | None) -> list[_Sheet]:
    """The visible sheet that is most like a table of postings, and any that are nearly as like."""
    if wanted:
        if named := [s for s in workbook.sheets if s.name.casefold() == wanted.casefold()]:
            return named
        raise Ambiguous(
            f"There is no sheet {wanted!r}.", "sheet", [sheet.name for sheet in workbook.sheets]
        )
    tops = {s: list(islice(workbook.rows(s), tables.HEADER_ROWS)) for s in workbook.sheets}
    fits = {sheet: _fit(top, columns) for sheet, top in tops.items()}
    visible = [sheet for sheet in fits if sheet.visible and tops[sheet]]
    best = max((fits[sheet] for sheet in visible), default=0)
    # A cover sheet's lone "Name" or "Job" is no table.
    hidden = [s.name for s in fits if not s.visible and tops[s] and best < 2 and fits[s] > best]
    if hidden := hidden if visible else [sheet.name for sheet in tops if tops[sheet]]:
        raise Ambiguous("The postings seem to be on a hidden sheet.", "sheet", hidden)
    return [sheet for sheet in visible if fits[sheet] * 2 > best or not best]


def _fit(top: list[tables.Cells], columns: Columns) -> int:
    """How many fields the likeliest header names. One with no row under it does not count."""
    found = (columns.sources(tuple(c for c in row if len(c) < 200)) for _, row in top[:-1])
    return max((len(sources) for sources in found if "title" in sources), default=0)


class _Workbook:
    def __init__(self, data: BinaryIO, strings: "_SharedStrings") -> None:
        reader: Any = ExcelReader(data, read_only=True, keep_links=False)
        self._archive = reader.archive
        if sum(part.file_size for part in self._archive.infolist()) > tables.MAX_BYTES:
            raise UnreadableFile(
                f"The workbook holds over {tables.MAX_BYTES // 10**9} GB. Split it."
            )
        with warnings.catch_warnings(action="ignore"):  # About styles and the like.
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(self._archive, reader.wb)
            self.sheets = [
                _Sheet(sheet.name, sheet.state == "visible", relation.target)
                for sheet, relation in reader.parser.find_sheets()
                if relation.target in reader.valid_files
            ]
        self._date_styles = {str(style) for style in reader.wb._date_formats}
        self._epoch = reader.wb.epoch
        self._strings = strings
        if found := reader.package.find(SHARED_STRINGS):
            with self._archive.open(found.PartName[1:]) as part:
                strings.load(part)

    def rows(self, sheet: _Sheet) -> Iterator[tables.Cells]:
        """The rows that hold something, each as far as its last value."""
        number = 0
        with self._archive.open(sheet.part) as part:
            for row in _elements(part, "row"):
                number = int(row.get("r") or number + 1)
                if cells := self._cells(row, number):
                    yield number, cells

    def _cells(self, row: etree._Element, number: int) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := self._text(cell)).strip():
                if column > MAX_COLUMNS:
                    raise UnreadableFile(
                        f"Row {number} has a value beyond column {MAX_COLUMNS:,}. Remove it."
                    )
                cells += [""] * (column - len(cells))
                cells[column - 1] = text
        return cells

    def _text(self, cell: etree._Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(f"{_CELLS}v") or ""
        if kind == "inlineStr":
            return unescape("".join(map(_rich_text, cell.iterfind(f"{_CELLS}is"))))
        if not value or kind == "e":  # An error, such as #REF!.
            return ""
        if kind == "s":
            return unescape(self._strings[int(value)])
        if kind == "b":
            return str(value == "1")
        if kind != "n":
            return unescape(value)
        if cell.get("s") in self._date_styles:
            with suppress(OverflowError, ValueError):
                return str(from_excel(float(value), self._epoch))
        return value if value.isdigit() else tables.number_text(float(value))


class _SharedStrings:
    """A workbook's texts, on disk. In memory they would be the whole file, unpacked."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._ends = array("Q", [0])

    def load(self, part: IO[bytes]) -> None:
        for entry in _elements(part, "si"):
            self._spool.write(_rich_text(entry).encode())
            self._ends.append(self._spool.tell())

    def __getitem__(self, index: int) -> str:
        self._spool.seek(self._ends[index])
        return self._spool.read(self._ends[index + 1] - self._ends[index]).decode()


def _elements(part: IO[bytes], name: str) -> Iterator[etree._Element]:
    """Each element of that name, which is dropped from the tree once it has been used."""
    for _, element in etree.iterparse(part, tag=_CELLS + name, resolve_entities=False):
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def _rich_text(element: etree._Element) -> str:
    runs = [*element.iterfind(f"{_CELLS}t"), *element.iterfind(f"{_CELLS}r/{_CELLS}t")]
    return "".join(run.text or "" for run in runs)
