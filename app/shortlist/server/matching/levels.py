"""Seniority, on one scale for jobs and for people.

0 is a student, 1 a beginner, 2 experienced, 3 senior, 4 a director and 5 an executive.
"""

import re
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNKNOWN = -1.0


class Levels(NamedTuple):
    """Those that suit a person."""

    lowest: float
    highest: float


_NOT_OF_PEOPLE = "".join(
    f"(?<!{thing} )" for thing in ("project", "case", "program", "contract", "account", "product")
)
_BY_TITLE = [
    (level, re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE))
    for level, pattern in (
        (0.0, r"college aide|student(?! \w)|summer (?:\w+ )?intern|internship|work.study"),
        (0.7, r"interne?|trainee|apprentice"),
        (1.2, r"junior|jr|entry.level"),
        (2.2, r"assistant to|(?:executive|special) assistant|account executive"),
        (1.8, r"(?:administrative|office) assistant"),
        (
            5.0,
            r"commissioner|chief \w+ officer|C[EFOT]O|(?:vice )?president|[SE]?VP"
            r"|executive director|(?<!assistant )(?<!associate )(?<!deputy )general counsel",
        ),
        (3.6, r"(?:assistant|associate|deputy) (?:\w+ )?(?:director|chief)"),
        (4.0, r"director|chief|head of|deputy|treasurer|controller"),
        (
            3.0,
            r"project executive|senior|sr|lead|leader|supervis\w+|superintendent"
            r"|principal|in.charge|foreman|III|IV",
        ),
        (3.2, rf"{_NOT_OF_PEOPLE}manager"),
        (1.2, r"graduate|aide|helper|(?<!physician )assistant$|practical nurse|paralegal"),
    )
]
_BY_STATED_LEVEL = [
    (level, re.compile(pattern, re.IGNORECASE))
    for level, pattern in (
        (0.0, r"student|intern(?!al)"),
        (1.0, r"entry|junior|graduate"),
        (2.1, r"non.manager|mid|experienced|associate"),
        (3.0, r"senior|lead"),
        (3.7, r"manager|director"),
        (5.0, r"executive"),
    )
]


def job_level(title: str, stated: str, years: float | None) -> float:
    """`stated` is the posting's own word for its level, and `years` what a graduate would need."""
    titled = _first(_BY_TITLE, title)
    said = _first(_BY_STATED_LEVEL, stated)
    if 0 in (titled, said):
        return 0
    signs = [titled] * 4 + [said]
    # Years are only a minimum: a few do not lower a senior title, and none alone say nothing.
    if years is not None and (years >= 3 or (titled or 0) < 3) and (years or titled or said):
        signs.append(float(np.interp(years, (0, 2, 5, 10), (1.4, 2, 3, 3.8))))
    known = [sign for sign in signs if sign is not None]
    return mean(known) if known else UNKNOWN


def person_levels(title: str, years: float | None, *, changing: bool, has_degree: bool) -> Levels:
    """`title` is that of their latest job. Someone `changing` career may start lower."""
    if years is None:
        return Levels(0, 5)
    earned = float(np.interp(years, (0, 2, 6, 12, 20), (1.5, 1.8, 2.4, 3, 3.4)))
    titled = _first(_BY_TITLE, title)
    highest = max(earned, (earned + 2 * (titled or 0)) / 3)
    # Years alone do not make a person too senior for the trade that they still practise, and
    # trades that need no degree have few levels.
    untitled = 2.2 if has_degree else 1.7
    practised = max(titled + 0.3, 1.4) if titled else untitled
    lowest = highest - 0.3 if (titled or 0) >= 3 else min(highest, practised)
    return Levels(min(lowest, 1.7) if changing else lowest, highest)


def level_cost(person: Levels, jobs: NDArray[np.float32]) -> NDArray[np.float32]:
    """The share of each job's points that is lost because it is above or below the person."""
    above = np.interp(jobs - person.highest, (0.15, 0.8, 2.3), (0, 0.35, 0.6))
    below = np.interp(person.lowest - jobs, (0.45, 1.15, 2.2), (0, 0.3, 0.5))
    return np.where(jobs == UNKNOWN, 0, above + below).astype(np.float32)


def _first(table: list[tuple[float, re.Pattern[str]]], text: str) -> float | None:
    return next((level for level, pattern in table if pattern.search(text)), None)
