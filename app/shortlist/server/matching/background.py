"""The facts about a person that their résumé gives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from shortlist.server.matching.degrees import Degree, degrees, subject_terms, undotted
from shortlist.server.matching.durations import DURATION, years
from shortlist.server.matching.levels import Levels, person_levels
from shortlist.server.matching.licences import licences_held, mentions_licence
from shortlist.server.matching.restrictions import Restriction
from shortlist.server.matching.resume import Line, Position, Resume, is_undated_job
from shortlist.server.matching.terms import spelled_out, terms

MAX_AWARDS = 20

_UNFINISHED = re.compile(
    r"expected|anticipated|in progress|candidate|pursuing|enrolled|present\b|current", re.IGNORECASE
)
_ABANDONED = re.compile(r"coursework towards?|did not (?:finish|complete)|incomplete", re.I)
_HIGHER_EDUCATION = re.compile(r"universi|college|institut|polytechnic|école|hochschule", re.I)
_SCHOOL = re.compile(r"high school|secondary school", re.IGNORECASE)
_LEADS = re.compile(
    r"supervis|\b(?:lead|led|manag|direct|ran|run)\w* .{0,30}(?:team|staff|employees)"
    r"|director|manager|\blead\b|chief|head of|foreman",
    re.IGNORECASE,
)
_INSIDER = {
    Restriction.CIVIL_SERVICE: re.compile(
        r"civil service|permanent (?:\w+ )?(?:title|status)|\(permanent\)|exam (?:#|no)", re.I
    ),
    Restriction.CLEARANCE: re.compile(r"clearance|TS/SCI", re.IGNORECASE),
}
_CITY_AGENCY = re.compile(
    r"\bNYC\b|\bcity of\b|\b(?:city|county) (?:department|dept)", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Award:
    degree: Degree
    subject: frozenset[str]
    line: str
    finished: bool = True


@dataclass(frozen=True, slots=True)
class Background:
    awards: list[Award]
    education_is_known: bool
    """False if the résumé leaves it out, or names a college but no degree that is recognised."""
    licences: dict[str, str]
    """The line that shows each well-known licence."""
    licence_lines: list[tuple[frozenset[str], str]]
    positions: list[Position]
    headers: list[str]
    """For each position, the line that names it."""
    years: float | None
    """Of any work, or None if the résumé does not say."""
    has_undated_work: bool
    leads: bool
    levels: Levels
    groups: frozenset[Restriction]
    """The restrictions that may not shut this person out."""
    employers: frozenset[str]
    """The terms of the lines that name their current jobs."""


def background(resume: Resume, today: date) -> Background:
    lines = [line for line in resume.lines if line.section != "aim"]
    awards = [award for line in lines for award in _awards(line, today)][:MAX_AWARDS]
    schooling = " ".join(line.text for line in lines if line.section == "education")
    unread = _HIGHER_EDUCATION.search(schooling) and all(a.degree <= Degree.SCHOOL for a in awards)
    stated = [
        years(found)
        for line in lines
        if line.section == "top" and line.position is None
        for found in DURATION.finditer(line.text)
    ]
    total = max([years_in(resume.positions), *stated]) if resume.positions or stated else None
    casual = years_in(resume.positions) - years_in(p for p in resume.positions if not p.is_casual)
    latest = min(resume.positions, key=lambda position: position.months.start, default=None)
    # Others' titles turn up in a job's description: "Supported three attorneys".
    own = [
        line
        for line in lines
        if line.position is None or line.is_header or mentions_licence(line.text)
    ]
    current = " ".join(
        line.text
        for line in lines
        if line.is_header and line.position is not None
        if resume.positions[line.position].months.start == 0
    )
    groups = {kind for kind, sign in _INSIDER.items() if any(sign.search(n.text) for n in lines)}
    if _CITY_AGENCY.search(current):
        groups |= {Restriction.CIVIL_SERVICE, Restriction.EMPLOYEES}
    if _UNFINISHED.search(schooling) or not all(award.finished for award in awards):
        groups.add(Restriction.STUDENTS)
    return Background(
        awards=awards,
        education_is_known=bool(awards) and not unread,
        licences={
            name: line.text
            for line in sorted(own, key=lambda line: mentions_licence(line.text))
            if line.section != "activities"
            for name in licences_held(spelled_out(line.text))
        },
        licence_lines=[(terms(n.text), n.text) for n in lines if mentions_licence(n.text)],
        positions=resume.positions,
        headers=[_header(lines, place, p.title) for place, p in enumerate(resume.positions)],
        years=total,
        has_undated_work=any(map(is_undated_job, lines)),
        leads=any(_LEADS.search(line.text) for line in lines if line.section != "activities"),
        levels=person_levels(
            latest.title if latest else resume.headline,
            total and total - casual,
            changing=bool(resume.aims),
            has_degree=any(award.degree > Degree.SCHOOL for award in awards),
        ),
        groups=frozenset(groups),
        employers=terms(current),
    )


def years_in(positions: Iterable[Position]) -> float:
    """Jobs held at the same time count once."""
    return len(set[int]().union(*(position.months for position in positions))) / 12


def _header(lines: list[Line], position: int, title: str) -> str:
    found = (n.text for n in lines if n.position == position and n.is_header and title in n.text)
    return next(found, title)


def _awards(line: Line, today: date) -> list[Award]:
    if line.section == "activities" or (line.bulleted and line.position is not None):
        return []
    if _ABANDONED.search(line.text):
        return []
    text = spelled_out(undotted(line.text))
    if line.section == "education":
        text = re.sub(r"^(M[SA]) (?=[A-Z])", r"\1 in ", text)
    named = degrees(text)
    if not named and line.section == "education" and _SCHOOL.search(text):
        return [Award(Degree.SCHOOL, frozenset(), line.text)]
    starts = [found.start() for _, found in named]
    awards = []
    for (degree, _), start, end in zip(named, starts, [*starts[1:], None], strict=False):
        words = text[start:end]
        future = any(int(year) > today.year for year in re.findall(r"\b20\d\d\b", words))
        finished = not (future or _UNFINISHED.search(text if len(named) == 1 else words))
        awards.append(Award(degree, subject_terms(words), line.text, finished))
    return awards
