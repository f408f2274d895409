"""Records from a file, whose content tells its format."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import BinaryIO, cast

from shortlist.server.postings.characters import encoding_of
from shortlist.server.postings.columns import Columns
from shortlist.server.postings.feeds import read_json, read_json_lines, read_objects
from shortlist.server.postings.posting import Ambiguous, Skipped, UnreadableFile
from shortlist.server.postings.tables import MAX_BYTES, Record, read_csv
from shortlist.server.postings.webpages import MAX_PAGE, WebPage

ENCODING_SAMPLE = 16_000_000

_FORMATS = "Save it as CSV, xlsx, JSON or JSON Lines."
_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".html", ".htm"}
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_ZIP = b"PK\x03\x04"

Records = Iterator[Record | Skipped]


def read_records(path: Path, columns: Columns, sheet: str | None) -> Records:
    try:
        with path.open("rb") as data:
            if _starts_with(data, b"\x1f\x8b"):
                with gzip.open(data) as unpacked:
                    yield from _read(cast(BinaryIO, unpacked), path.name, columns, sheet)
            elif _starts_with(data, _ZIP):
                yield from _read_zip(data, columns, sheet)
            else:
                yield from _read(data, path.name, columns, sheet)
    except zipfile.BadZipFile as error:
        raise UnreadableFile(
            "The file is a damaged workbook or zip file. Save it or fetch it again."
        ) from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableFile(
            "The zip or gzip file is damaged or cut short. Fetch it again."
        ) from error
    except UnicodeError as error:
        raise UnreadableFile(
            "The file mixes character encodings or is cut short. Save it again as UTF-8."
        ) from error
    except OSError as error:
        raise UnreadableFile(f"The file cannot be opened: {error.strerror or error}.") from error


def _starts_with(data: BinaryIO, signature: bytes) -> bool:
    start = data.read(len(signature))
    data.seek(0)
    return start == signature


def _read_zip(data: BinaryIO, columns: Columns, sheet: str | None) -> Records:
    """A workbook is a zip file too."""
    with zipfile.ZipFile(data) as archive:
        if "[Content_Types].xml" in archive.namelist():
            data.seek(0)
            yield from _read(data, "", columns, sheet)
            return
        member = archive.getinfo(_choose_member(archive.namelist(), sheet))
        if member.file_size > MAX_BYTES:
            raise UnreadableFile(f"The file holds over {MAX_BYTES // 10**9} GB. Split it.")
        has_password = member.flag_bits & 1
        if has_password or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFile("The zip file has a password or is packed unusually. Unpack it.")
        with archive.open(member) as unpacked:
            sheet = None if sheet == member.filename else sheet
            yield from _read(cast(BinaryIO, unpacked), member.filename, columns, sheet)


def _choose_member(names: list[str], wanted: str | None) -> str:
    if wanted in names:
        return wanted
    # macOS adds a hidden twin of each file.
    paths = {name: PurePath(name.lower()) for name in names}
    names = [n for n, path in paths.items() if path.suffix in _SUFFIXES and path.name[0] != "."]
    if not names:
        raise UnreadableFile(f"The zip file holds no list of postings. {_FORMATS}")
    if len(names) > 1:
        raise Ambiguous("The zip file holds several files.", "sheet", names)
    return names[0]


def _read(data: BinaryIO, name: str, columns: Columns, sheet: str | None) -> Records:
    if _starts_with(data, _ZIP):
        from shortlist.server.postings.workbooks import read_workbook

        yield from read_workbook(data, columns, sheet)
    elif _starts_with(data, b"\xd0\xcf\x11\xe0"):
        raise UnreadableFile(f"This is an old Office file or has a password. {_FORMATS}")
    else:
        with io.TextIOWrapper(data, _encoding(data), newline="") as text:
            yield from _read_text(text, set(PurePath(name.lower()).suffixes), columns)


def _encoding(data: BinaryIO) -> str:
    encoding = encoding_of(data.read(ENCODING_SAMPLE))
    data.seek(0)
    if not encoding:
        raise UnreadableFile(f"The file is neither text nor a workbook. {_FORMATS}")
    return "utf-8" if encoding == "ascii" else encoding  # The sample may not be the whole file.


def _read_text(text: io.TextIOWrapper, suffixes: set[str], columns: Columns) -> Records:
    start = text.read(1_000_000)
    text.seek(0)
    if not start.strip():
        raise UnreadableFile("The file is empty, so it holds no postings.")
    if re.match(r"\s*<[!?a-zA-Z]", start):
        if postings := WebPage(text.read(MAX_PAGE + 1)).json_ld_postings():
            return read_objects(postings, columns)
        raise UnreadableFile(
            f"This is a web page or XML, with no job posting marked up in it. {_FORMATS}"
        )
    named_lines = suffixes & {".jsonl", ".ndjson"} and not re.match(r"\s*(?:\[|\{\s*\n)", start)
    if named_lines or _JSON_LINES.match(start):
        return read_json_lines(text, columns)
    if _JSON.match(start) or ".json" in suffixes:
        return read_json(text, columns)
    return read_csv(text, columns)
