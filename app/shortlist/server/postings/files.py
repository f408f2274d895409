"""Records from a file, whose content tells its format."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, cast

from shortlist.server.postings.characters import encoding_of
from shortlist.server.postings.columns import Columns
from shortlist.server.postings.feeds import read_json, read_json_lines
from shortlist.server.postings.posting import Skipped, UnreadableFile
from shortlist.server.postings.tables import MAX_BYTES, Record, read_csv

_CHUNK = 65_536
_FORMATS = "Save it as CSV, xlsx, JSON or JSON Lines."
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")


def read_records(path: Path, columns: Columns) -> Iterator[Record | Skipped]:
    try:
        with ExitStack() as stack:
            data: BinaryIO = stack.enter_context(path.open("rb"))
            if _starts_with(data, b"\x1f\x8b"):
                data = cast(BinaryIO, stack.enter_context(gzip.open(data)))
            if _starts_with(data, b"PK\x03\x04"):
                from shortlist.server.postings.workbooks import read_workbook

                yield from read_workbook(data, columns)
            elif _starts_with(data, b"\xd0\xcf\x11\xe0"):
                raise UnreadableFile(f"This is an old Office file or has a password. {_FORMATS}")
            else:
                text = stack.enter_context(io.TextIOWrapper(data, _encoding(data), newline=""))
                yield from _read_text(text, {suffix.lower() for suffix in path.suffixes}, columns)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableFile("The gzip file is damaged or cut short. Fetch it again.") from error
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


def _encoding(data: BinaryIO) -> str:
    """Judged where the file first leaves ASCII, which may be far down."""
    sample = data.read(_CHUNK)
    while sample.isascii() and b"\0" not in sample and (chunk := data.read(_CHUNK)):
        sample = chunk
        if data.tell() > MAX_BYTES:
            raise UnreadableFile(f"The file holds over {MAX_BYTES // 10**9} GB. Split it.")
    encoding = encoding_of(sample + data.read(_CHUNK))
    data.seek(0)
    if not encoding:
        raise UnreadableFile(f"The file is neither text nor a workbook. {_FORMATS}")
    return encoding


def _read_text(
    text: io.TextIOWrapper, suffixes: set[str], columns: Columns
) -> Iterator[Record | Skipped]:
    start = text.read(16 * _CHUNK)
    text.seek(0)
    if re.match(r"\s*<[!?a-zA-Z]", start):
        raise UnreadableFile(f"This is a web page or XML, not a list of postings. {_FORMATS}")
    named_lines = suffixes & {".jsonl", ".ndjson"} and not re.match(r"\s*(?:\[|\{\s*\n)", start)
    if named_lines or _JSON_LINES.match(start):
        return read_json_lines(text, columns)
    if _JSON.match(start) or ".json" in suffixes:
        return read_json(text, columns)
    return read_csv(text, columns)
