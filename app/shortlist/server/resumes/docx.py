"""The text of a Word document, with its tables, text boxes, headers and footers.

Résumé templates keep much of their text in boxes and content controls, which the DOCX libraries
pass over, so this walks the paragraphs itself.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from shortlist.server.resumes.text import UnreadableResume

MAX_UNPACKED = 10_000_000
"""Bytes of XML. A hundred pages from Word take about two million."""
MAX_MARKUP = 400_000
"""Tags and attributes, which cost time and memory even when they hold no text."""

_PARTS = (r"word/header\d*\.xml", r"word/document\d*\.xml", r"word/footer\d*\.xml")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A second copy for old versions of Word, and text that tracked changes removed.
_NOT_SHOWN = ("Fallback", "del", "moveFrom")


def read_docx(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            texts = [_text(xml) for xml in _parts(archive)]
    except UnreadableResume:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.LxmlError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UnreadableResume(
            "This Word file is damaged or has a password. Save it again, or paste its text."
        ) from error
    return "\n".join(dict.fromkeys(texts))  # The first page's header is often the others' too.


def _parts(archive: zipfile.ZipFile) -> Iterator[bytes]:
    names = sorted(archive.namelist())
    if not any(re.fullmatch(_PARTS[1], name) for name in names):
        raise UnreadableResume(
            "This is not a Word document. Save it as PDF, DOCX or text, or paste its text."
        )
    room, markup = MAX_UNPACKED, 0
    for name in (name for pattern in _PARTS for name in names if re.fullmatch(pattern, name)):
        if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("Word never uses this method, which unpacks without a limit")
        with archive.open(name) as part:
            xml = part.read(room + 1)
        room -= len(xml)
        markup += xml.count(b"<") + xml.count(b"=")
        if room < 0 or markup > MAX_MARKUP:
            raise UnreadableResume(
                "This Word file is far too large once unpacked. Save it as PDF, or paste its text."
            )
        yield xml


def _text(xml: bytes) -> str:
    paragraphs = _Paragraphs()
    parser = etree.XMLParser(target=paragraphs, resolve_entities=False)  # type: ignore[arg-type]
    etree.fromstring(xml, parser)
    return "\n".join(paragraphs.lines)


@dataclass
class _Paragraph:
    line: int
    words: list[str] = field(default_factory=list)
    listed: bool = False


class _Paragraphs:
    """Collects lines from the parser's events, since a tree takes many times the XML's size."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._path = [""]
        self._hidden = 0
        self._open: list[_Paragraph] = []  # A text box's paragraphs are inside another.

    def doctype(self, *_: str) -> None:
        raise ValueError("Word never declares a document type")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        is_property = self._path[-2:] == ["p", "pPr"]
        self._path.append(name)
        self._hidden += name in _NOT_SHOWN
        if self._hidden:
            return
        if name == "p":
            self._open.append(_Paragraph(len(self.lines)))
            self.lines.append("")
        elif is_property:
            styles = attributes.values() if name == "pStyle" else ()
            if name == "numPr" or any(style.startswith("ListB") for style in styles):
                self._open[-1].listed = True
        elif self._open and name in _CHARACTERS and self._path[-2] != "tabs":
            self._open[-1].words.append(_CHARACTERS[name])

    def data(self, text: str) -> None:
        if self._open and self._path[-1] == "t" and not self._hidden:
            self._open[-1].words.append(text)

    def end(self, _: str) -> None:
        name = self._path.pop()
        if name == "p" and not self._hidden:
            paragraph = self._open.pop()
            text = "".join(paragraph.words)
            self.lines[paragraph.line] = f"- {text}" if paragraph.listed and text.strip() else text
        self._hidden -= name in _NOT_SHOWN

    def close(self) -> None:
        """The parser calls this last."""
