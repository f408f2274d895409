"""The text of a Word document, with its tables, text boxes, headers and footers.

Résumé templates keep much of their text in boxes and content controls, which the DOCX libraries
pass over, so this walks the paragraphs itself.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from shortlist.server.resumes.text import UnreadableResume

MAX_UNPACKED = 10_000_000
"""Bytes of XML. A hundred pages from Word take about two million."""

_PARTS = (r"word/header\d*\.xml", r"word/document\d*\.xml", r"word/footer\d*\.xml")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A second copy for old versions of Word, and text that tracked changes removed.
_NOT_SHOWN = ("{*}Fallback", "{*}del", "{*}moveFrom")


def read_docx(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            texts = ["\n".join(_paragraphs(xml)) for xml in _parts(archive)]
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
    room = MAX_UNPACKED
    for name in (name for pattern in _PARTS for name in names if re.fullmatch(pattern, name)):
        if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("Word never uses this method, which unpacks without a limit")
        with archive.open(name) as part:
            xml = part.read(room + 1)
        room -= len(xml)
        if room < 0:
            raise UnreadableResume(
                "This Word file is far too large once unpacked. Save it as PDF, or paste its text."
            )
        yield xml


def _paragraphs(xml: bytes) -> Iterator[str]:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, *_NOT_SHOWN)
    for paragraph in root.iter("{*}p"):
        text = "".join(_words(paragraph))
        style = paragraph.find("{*}pPr/{*}pStyle")
        listed = paragraph.find("{*}pPr/{*}numPr") is not None or (
            style is not None and any(str(name).startswith("ListB") for name in style.values())
        )
        yield f"- {text}" if listed and text.strip() else text


def _words(element: etree._Element) -> Iterator[str]:
    for child in element.iterchildren("{*}*"):
        name = etree.QName(child).localname
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name not in ("p", "pPr", "rPr"):  # A text box's paragraphs get their own turn.
            yield from _words(child)
