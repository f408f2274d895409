"""The words that say what a line is about."""

import re
from collections.abc import Callable

from py_rust_stemmers import SnowballStemmer

_WORD = re.compile(r"\.net\b|[^\W\d_][^\W_]*[+#]*", re.IGNORECASE)
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,3}")

# Words that any two lines about work may share without being about the same work.
_COMMON = """
    a an and any are as at be both by for from has have i in including is it its of on or our s
    such that the their this to using who will with within you your all other more least minimum
    one two three four five six seven eight nine ten year month present current valid new york
    state city nyc nys ability able experience knowledge skill strong excellent outstanding good
    advanced proficiency proficient familiarity understanding demonstrated proven work preferred
    required plus must possess related relevant appropriate field area professional level senior
    junior assistant associate degree bachelor master science diploma license certification
    certificate accredited college university equivalent provide perform ensure staff agency
"""

# Résumés abbreviate what postings spell out, and the model does not know that they are the same.
_ABBREVIATIONS = {
    "BSN": "Bachelor of Science in Nursing",
    "BBA": "Bachelor of Business Administration",
    "BSW": "Bachelor of Social Work",
    "CDL": "commercial driver's license",
    "CNA": "Certified Nursing Assistant",
    "CPA": "Certified Public Accountant",
    "HR": "human resources",
    "IT": "information technology",
    "JD": "Juris Doctor",
    "LCSW": "Licensed Clinical Social Worker",
    "LPN": "Licensed Practical Nurse",
    "MBA": "Master of Business Administration",
    "LMSW": "Licensed Master Social Worker",
    "MPA": "Master of Public Administration",
    "MPH": "Master of Public Health",
    "MSN": "Master of Science in Nursing",
    "MSW": "Master of Social Work",
    "RN": "Registered Nurse",
}

stem: Callable[[str], str] = SnowballStemmer("english").stem_word
_COMMON_STEMS = frozenset(map(stem, _COMMON.split()))


def spelled_out(text: str) -> str:
    undotted = _DOTTED.sub(lambda letters: letters[0].replace(".", ""), text)
    return _WORD.sub(lambda word: _ABBREVIATIONS.get(word[0], word[0]), undotted)


def terms(text: str) -> frozenset[str]:
    """Stems, so that "nurse" is "nursing". `c`, `c++` and `c#` stay three different terms."""
    return frozenset(map(stem, _WORD.findall(text.lower()))) - _COMMON_STEMS


def names(text: str) -> frozenset[str]:
    """The terms that are capitalised in mid-sentence: tools, languages, standards."""
    return terms(" ".join(word for word in _WORD.findall(text)[1:] if not word.islower()))
