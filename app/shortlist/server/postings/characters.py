"""Bytes as text, and text with its mojibake repaired and its invisible characters gone."""

import re
import unicodedata

_TERMINAL_COLOUR = r"\x1b\[[0-9;]{0,20}m"
_INVISIBLE = re.compile(
    f"{_TERMINAL_COLOUR}|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_OTHER_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_OTHER_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_LONG_ASCII = re.compile(r"(?<=[ -~]{4})([ -~]{12,})(?=[ -~]{4})")
_GAP = "\x01"


def encoding_of(data: bytes) -> str | None:
    """None if `data` is not text."""
    import chardet

    return chardet.detect(data, max_bytes=len(data) + 1)["encoding"]


def repair(text: str) -> str:
    if not text.isascii():
        from ftfy import fix_encoding

        # ftfy's time goes by length, and it never changes ASCII. Showing it the text without its
        # long stretches of that gives the same answer, and halves the time to import a big file.
        parts = _LONG_ASCII.split(text.replace(_GAP, ""))
        parts[::2] = fix_encoding(_GAP.join(parts[::2])).split(_GAP)
        text = unicodedata.normalize("NFC", "".join(parts))
    return visible(text)


def visible(text: str) -> str:
    """With one kind of line break, one kind of space, and no control characters."""
    if text.replace("\t", "").replace("\n", "").isprintable():
        return text
    return _OTHER_SPACE.sub(" ", _INVISIBLE.sub("", _OTHER_BREAK.sub("\n", text)))


def one_line(text: str) -> str:
    return " ".join(repair(text).split())
