"""Lengths of time, as postings and résumés write them."""

import re
from datetime import date

_NUMBERS = {
    word: number
    for number, word in enumerate(
        re.findall(
            r"\w+",
            "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
            " fifteen sixteen seventeen eighteen nineteen twenty",
        ),
        start=1,
    )
}
_NUMBER = rf"(?:\d\d?(?:\.\d)?|{'|'.join(_NUMBERS)})"
DURATION = re.compile(
    rf"(?<![\w.$])\(?(?P<number>{_NUMBER})\)?(?P<half> and (?:one|a).half)?(?: ?\( ?[\d.½ /+]+\))?"
    rf"(?: ?(?:-|–|to|or) ?{_NUMBER}(?: \(\d+\))?)? ?(?:\+|plus|or more)?"
    r" ?(?P<unit>years?|yrs?|months?)\b"
    r"(?! (?:of age|old|of college|high school|college|degree|ago))",
    re.IGNORECASE,
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_SEASONS = {"winter": 0, "spring": 3, "summer": 6, "fall": 9, "autumn": 9}
_SEASON = rf"\b(?:{'|'.join(_SEASONS)})"
_DAY = r"\b\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:19[5-9]\d|20\d\d)\b"
_DATE = (
    rf"(?:(?:{_DAY} )?{_MONTH}(?: {_DAY})?[,-]? ?|{_SEASON} |\b(?:\d\d?[-/.]){{0,2}}){_YEAR}"
    r"(?:[-/.](?:0\d|1[0-2])\b(?:-\d\d\b)?)?"
)
_SHORT_DATE = rf"(?:{_MONTH} ?['’‘-]?|(?<![\d/])(?:\d\d?/){{1,2}})\d\d\b(?!/)"
_ONGOING = r"present|current(?:ly)?|now|today|date|ongoing"
# A bar stands for a tab or a run of spaces.
_UNTIL = r"[ |]{0,3}(?:[-‐‑–—−~→]+|to:?|until|till|through|thru)[ |]{0,3}"
PERIOD = re.compile(
    rf"(?P<start>{_DATE}|{_MONTH}(?={_UNTIL}{_MONTH} {_YEAR})"
    rf"|{_SHORT_DATE}(?={_UNTIL}(?:{_SHORT_DATE}|{_ONGOING})))"
    rf"{_UNTIL}(?P<end>{_DATE}|{_SHORT_DATE}|(?:{_ONGOING})\b|\d\d\b)?"
    rf"|since (?P<since>{_DATE})|(?P<season>{_SEASON}) {_YEAR}",
    re.IGNORECASE,
)
BROKEN_PERIOD = re.compile(rf"(?<=\d{{4}}) ?[-–—] ?\n(?={_DATE}|(?:{_ONGOING})\b)", re.IGNORECASE)
"""Where a narrow column has put a period's end on the next line."""


def years(duration: re.Match[str]) -> float:
    """The least that a match of `DURATION` allows: 3 for "3 to 5 years"."""
    number = _NUMBERS.get(duration["number"].lower()) or float(duration["number"])
    number += 0.5 * bool(duration["half"])
    return number / 12 if duration["unit"].lower().startswith("m") else number


def months_ago(period: re.Match[str], today: date) -> range:
    """The months that a match of `PERIOD` covers, counted back from this one."""
    now = today.year * 12 + today.month - 1
    if period["season"]:
        start = _month(period[0]) - 1
        end = start + 2
    else:
        last = _with_century(period["end"] or "")
        start = _month(_with_century(period["start"] or period["since"]), or_in=last)
        if len(last) == 2:
            last = f"{start // 1200}{last}"
        end = _month(last) if re.search(_YEAR, last) else now
    end = min(max(end, start + 5 * (start == end)), now)
    return range(now - end, max(now - start + 1, now - end))


def in_words(count: float) -> str:
    if count < 1:
        return f"{round(count * 12)} months"
    return f"{round(count * 2) / 2:g} year{'s' * (count >= 1.25)}"


def _with_century(text: str) -> str:
    """The same date, with the year in full if it had only two digits."""
    if not re.fullmatch(_SHORT_DATE, text, re.IGNORECASE):
        return text
    year = 2000 + int(text[-2:])
    return f"{text[:-2]} {year if year < 2050 else year - 100}"


def _month(text: str, or_in: str = "") -> int:
    """Months since the year 0. A year alone stands for its middle."""
    year = re.findall(_YEAR, f"{text} {or_in}")[0]
    named = [number for number, name in enumerate(_MONTHS) if name in text.lower()]
    named += [number for name, number in _SEASONS.items() if name in text.lower()]
    numbered = [int(n) - 1 for n in re.findall(r"\b\d\d?\b", text) if 1 <= int(n) <= 12]
    return int(year) * 12 + [*named, *numbered, 6][0]
