"""Text with its mojibake repaired and its invisible characters gone."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_OTHER_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def repair(text: str) -> str:
    if not text.isascii():
        # Word by word, because the same few words recur and ftfy is slow on a whole posting.
        text = " ".join([word if word.isascii() else _repair(word) for word in text.split(" ")])
    if text.replace("\t", "").replace("\n", "").isprintable():
        return text
    return _INVISIBLE.sub("", _OTHER_BREAK.sub("\n", text)).replace("\xa0", " ")


def one_line(text: str) -> str:
    return " ".join(repair(text).split())


def _repair(word: str) -> str:
    return (_repair_word if len(word) < 100 else _repair_word.__wrapped__)(word)


@lru_cache(maxsize=50_000)
def _repair_word(word: str) -> str:
    from ftfy import fix_encoding

    return unicodedata.normalize("NFC", fix_encoding(word))
