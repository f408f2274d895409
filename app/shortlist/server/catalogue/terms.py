"""Text as search terms: without case, accents or endings, and the same on either database."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from py_rust_stemmers import SnowballStemmer

from shortlist.server.postings.posting import Posting

# A job has each of its terms bare, and again with a prefix for each place that adds weight.
IN_TITLE = "t_"
IN_LABEL = "l_"
REPEATED = "r_"
WHOLE_TITLE = "w_"
AS_WRITTEN = "a_"

REPEATS = 3
LONGEST_TERM = 80

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Han: each character is a term.
_TERM = re.compile(
    rf"[a-z](?:\+\+|#(?!\d{{3}}))|\.net(?![a-z])|(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]+"
)
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_ADDRESS = re.compile(r"\w@\w|://|www\.")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "♯": "#", "\0": " "}
)
_UNSEEN = {"Mn", "Cf", "Cs"}  # Accents, soft hyphens and their like, and lone surrogates.
_stemmer = SnowballStemmer("english")


def fold(text: str) -> str:
    """The text without case, accents or extra spaces."""
    letters = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold().translate(_PLAIN)
    if not letters.isascii():
        letters = "".join(c for c in letters if unicodedata.category(c) not in _UNSEEN)
    return " ".join(letters.split())


def terms(text: str) -> Iterator[str]:
    """Each term of the text, in order and with repeats."""
    return chain.from_iterable(map(_word_terms, text.split()))


def whole_title(title: str) -> str:
    """The one term that only jobs with just this title have."""
    return WHOLE_TITLE + "_".join(terms(title))[:LONGEST_TERM]


def as_written(title: str) -> set[str]:
    """A title's words with their endings, which tell an intern from an internal auditor."""
    return {AS_WRITTEN + part for word in title.split() for part in _split(word)}


def posting_terms(posting: Posting) -> str:
    """Everything that the posting can be found by, with spaces between."""
    labels = (posting.employer, posting.location, posting.category, posting.employment_type)
    title = set(terms(posting.title))
    label = set(terms(" ".join(labels) + (" remote" if posting.remote else "")))
    body = Counter(terms(f"{posting.description} {posting.qualifications} {posting.preferred}"))
    return " ".join(
        chain(
            title.union(label, body, terms(posting.reference)),
            [IN_TITLE + term for term in title],
            [IN_LABEL + term for term in label],
            [REPEATED + term for term, count in body.items() if count >= REPEATS],
            [whole_title(posting.title), *as_written(posting.title)],
        )
    )


def _split(word: str) -> list[str]:
    word = _POSSESSIVE.sub("", fold(word))
    if _ADDRESS.search(word):
        word = word.replace(".", " ")  # jobs@example.net does not ask for .NET.
    return [part[:LONGEST_TERM] for part in _TERM.findall(word)]


@lru_cache(maxsize=100_000)
def _word_terms(word: str) -> tuple[str, ...]:
    return tuple(map(_stemmer.stem_word, _split(word)))
