"""Bytes as text, and text with its mojibake repaired and its invisible characters gone."""

import re
import unicodedata
from functools import lru_cache

# What spreadsheets and editors save. Left to choose among all it knows, the detector explains a
# lone curly quote with some DOS code page.
_USUAL_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be mac-roman cp850
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5
"""
_TERMINAL_COLOUR = r"\x1b\[[0-9;]{0,20}m"
_INVISIBLE = re.compile(
    f"{_TERMINAL_COLOUR}|[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]"
)
_OTHER_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_OTHER_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")


def encoding_of(sample: bytes) -> str | None:
    """None if `sample` is not text."""
    import chardet

    found = chardet.detect(sample, include_encodings=_USUAL_ENCODINGS.split())["encoding"]
    return "utf-8" if found == "ascii" else found


def repair(text: str) -> str:
    if not text.isascii():
        # Word by word, because the same few words recur and ftfy is slow on a whole posting.
        text = " ".join([word if word.isascii() else _repair(word) for word in text.split(" ")])
    if text.replace("\t", "").replace("\n", "").isprintable():
        return text
    return _OTHER_SPACE.sub(" ", _INVISIBLE.sub("", _OTHER_BREAK.sub("\n", text)))


def one_line(text: str) -> str:
    return " ".join(repair(text).split())


def _repair(word: str) -> str:
    return (_repair_word if len(word) < 100 else _repair_word.__wrapped__)(word)


@lru_cache(maxsize=50_000)
def _repair_word(word: str) -> str:
    from ftfy import fix_encoding

    return unicodedata.normalize("NFC", fix_encoding(word))
