"""Where a job is done, and for how many hours a week."""

import re
from typing import Literal

Workplace = Literal["remote", "hybrid", "on-site"]

_YES = {"1", "1.0", "true", "t", "yes", "y", "x"}
NO = {"0", "0.0", "false", "f", "no", "n"}
_NOT = r"(?<!not )(?<!no )(?<!non-)\b"
_AT_HOME = r"(?:remote|work(?:ing)? from home|wfh|home[- ]based|telecommute)"
_REMOTE = re.compile(rf"{_NOT}{_AT_HOME}\b")
_HYBRID = re.compile(rf"{_NOT}(?:hybrid|part(?:ly|ial|ially) remote)\b")
_ON_SITE = re.compile(r"\b(?:on[- _]?site|office|in[- ]person|no[nt]?[- ]remote)\b")
# Only as a phrase of its own: a Remote Sensing Analyst and a Hybrid Cloud Engineer may commute.
_TITLE_PARTS = re.compile(r"[()\[\],|/:–—]| -|- ")
_AREA = r"(?:us|usa|u\.s\.|uk|eu|emea|europe|canada)"
_IN_TITLE = re.compile(
    rf"(?:(?:fully|100%|{_AREA}) )?({_AT_HOME}|hybrid)"
    rf"(?:[ -](?:{_AREA}|only|first|role|position|working|remote|(?:in|within|from) .+))?"
)
_IN_TEXT = re.compile(
    r"his (?:is an? (?:full-time,? |part-time,? )?(?:fully |100% )?(remote|hybrid) "
    r"(?:role|position|job)|(?:role|position|job) is (?:fully |100% )?(remote|hybrid)(?=[.,]))"
)

_WEEK = re.compile("eek")  # A plain start is found many times faster than a number.
_FIGURE = r"(?<![\d.,$])(\d\d?(?:\.\d\d?)?)"
_WEEKLY_HOURS = re.compile(
    rf"{_FIGURE}[ -]?(?:hours?|hrs?\.?|h) ?(?:a |per |each |/ ?|work ?)?week$", re.IGNORECASE
)
_BARE_HOURS = re.compile(rf"{_FIGURE} ?(?:hours|hrs)?", re.IGNORECASE)


def workplace(remote: str, hybrid: str, location: str, title: str, description: str) -> Workplace:
    """`remote` and `hybrid` are the values of those columns, which count most."""
    remote = remote.lower()
    if hybrid.lower() in _YES or _HYBRID.search(remote):
        return "hybrid"
    if _REMOTE.search(remote):
        return "remote"
    if _ON_SITE.search(remote):
        return "on-site"
    said = _in_location(location.lower()) or _in_title(title.lower()) or _in_text(description)
    if said == "hybrid":
        return "hybrid"  # A column of yes and no has no way to say it.
    return "remote" if remote in _YES or (said and remote not in NO) else "on-site"


def _in_location(location: str) -> Workplace | None:
    """A job with several places is remote if one of them is."""
    places = re.split(r"[;|]| or ", location)
    if any(_REMOTE.search(place) and not _HYBRID.search(place) for place in places):
        return "remote"
    return "hybrid" if _HYBRID.search(location) else None


def _in_title(title: str) -> Workplace | None:
    for part in _TITLE_PARTS.split(title):
        if found := _IN_TITLE.fullmatch(part.strip()):
            return "hybrid" if found[1] == "hybrid" else "remote"
    return None


def _in_text(text: str) -> Workplace | None:
    if found := _IN_TEXT.search(text):
        return "hybrid" if "hybrid" in found.groups() else "remote"
    return None


def weekly_hours(column: str, text: str) -> float | None:
    """The hours, if their column or else the text gives one figure. A range gives its top."""
    if bare := _BARE_HOURS.fullmatch(column):
        figures = {float(bare[1])}
    else:
        # In the text, a few hours a week are for study or volunteering.
        figures = _weekly_figures(column) or {n for n in _weekly_figures(text) if n >= 10}
    return figures.pop() if len(figures) == 1 and 0 < max(figures) <= 80 else None


def _weekly_figures(text: str) -> set[float]:
    ends = (week.end() for week in _WEEK.finditer(text))
    found = (_WEEKLY_HOURS.search(text, max(end - 30, 0), end) for end in ends)
    return {float(hours[1]) for hours in found if hours}
