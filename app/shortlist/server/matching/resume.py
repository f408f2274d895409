"""A résumé's structure: its lines, the section that each is in, and the jobs that it lists."""

import math
import re
import textwrap
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from shortlist.server.matching.degrees import degrees, undotted
from shortlist.server.matching.durations import BROKEN_PERIOD, DURATION, PERIOD, months_ago, years
from shortlist.server.matching.sentences import sentences
from shortlist.server.matching.terms import spelled_out, terms
from shortlist.server.matching.titles import SURE, sureness
from shortlist.server.matching.vocabulary import vocabulary

MAX_CHARACTERS = 100_000
MAX_LINES = 600
"""What bounds the model's work. A two-page résumé has about 80."""
MAX_LENGTH = 300
"""About as many characters as the model reads at once."""
MAX_POSITIONS = 40
_MAX_AIMS = 4

Section = Literal["top", "aim", "work", "education", "skills", "activities"]

_HEADINGS: dict[Section, str] = {
    "activities": r"activities|volunteer(?:ing| work| experience)?|leadership|projects|interests"
    r"|hobbies|awards|honou?rs|publications|references|affiliations|memberships|involvement",
    "aim": r"objective|goals?",
    "education": r"education|school(?:ing)?|coursework|academic background",
    "skills": r"skills|tools|software|systems|languages|competenc\w+|expertise|computer|training"
    r"|licen[sc](?:es?|ure)|certific\w+|credentials|registration|admissions?|other|qualifications"
    r"|technologies|strengths",
    "work": r"experience|history|employment|work|jobs|career|appointments|practice|service"
    r"|where i have worked|positions|background",
    "top": r"summary|profile|about(?: me)?|contact|curriculum vitae|r[eé]sum[eé]|highlights",
}
_QUALIFIER = (
    r"(?:(?:professional|relevant|work|technical|career|core|key|selected|additional|clinical|legal"
    r"|employment|personal|academic|bar|teaching|research|related|recent|my|executive|computer"
    r"|community|extracurricular|areas of|summary of|(?!education)\w+ (?:and|&)) ){0,2}"
)
_HEADING = re.compile(
    rf"{_QUALIFIER}(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _HEADINGS.items())})"
    r"(?: (?:and|&) \w+)?\W*",
    re.IGNORECASE,
)
_LONGER_HEADING = re.compile(
    r"(?:[A-Z&]\w* ){1,3}(?:(?P<work>Experience|EXPERIENCE)|(?P<skills>Skills|SKILLS))\W*"
)
_LETTER_SPACING = re.compile(r"(?<=\b\w) (?=\w\b)")
_BULLET = re.compile(r"^\s*(?:[^\w\s.(\"“$#*_]+|\*(?!\*)|o\s|\d\d?[.)]\s)\s*")
_MARKUP = re.compile(r"^#+ |\*\*|__|^_|_$")
_CONTACT = re.compile(r"(?<!\S)[^\s@]+@\S+|https?://\S+|www\.\S+")
_SEPARATOR = re.compile(r"[,;:|•·()\t]| [–—/@-] | at |  +")
_DENIAL = re.compile(
    r"(?:\b(?:but|and|I am|I[’']m|I have|I do) )?\b(?:not (?:looking|interested|seeking|open|want)"
    r"|no (?:\w+ )?(?:experience|interest|knowledge|background)|never (?:worked|used|held)"
    r"|don[’']t want|no longer|do not (?:have|hold))[^.;]*",
    re.IGNORECASE,
)
# Moving to Chicago or to civilian life is no change of work, and nor is a change that one has led.
_MOVING = (
    r"(?<!\ba )(?<!\bthe )\b(?:mov(?:e|ing)(?! to (?-i:[A-Z][a-z]|the ))|transition(?:ing)?"
    r"|chang(?:e|ing)) (?:in)?to(?! civilian life)"
)
# In "I help clients seeking childcare", the aim is someone else's.
_NOT_OF_OTHERS = "".join(
    f"(?<!{others} )"
    for others in re.findall(
        r"\w+",
        "adults businesses clients companies customers families individuals patients people"
        " residents students those veterans",
    )
)
_AIM = re.compile(
    rf"\b{_NOT_OF_OTHERS}(?:seeking|looking for|{_MOVING}|to work (?:as|in))"
    r" (?:\w+ work as )?(?:an? )?(?:(?:career|job|role|position) (?:in|as an?) )?(.+)",
    re.IGNORECASE,
)
_ANY_WORK = terms(
    "challenging rewarding new next full part time entry level long term stable permanent remote"
    " position role job work career opportunity challenge employment growth"
)
_CASUAL = re.compile(r"part.time|\bintern(?:ship)?\b|undergraduate|work.study|seasonal", re.I)
_PASTIME = re.compile(
    r"student (?:\w+ )?(?:society|association|council|government|union|senate|club)|fraternity"
    r"|sorority|(?:university|college|campus) (?:\w+ ){0,2}(?:society|club)|\bvolunteer\b(?! \w)",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Position:
    title: str
    months: range
    """Counted back from now."""
    is_casual: bool
    """A part-time job or an internship, which adds no seniority."""


@dataclass(slots=True)
class Line:
    text: str
    section: Section
    bulleted: bool = False
    position: int | None = None
    """Which job it describes."""
    is_header: bool = False
    """It gives a job's title, employer or dates."""


@dataclass(slots=True)
class Resume:
    lines: list[Line] = field(default_factory=list)
    positions: list[Position] = field(default_factory=list)
    headline: str = ""
    aims: list[str] = field(default_factory=list)
    """The work that the person says they want."""
    may_be_leaving: bool = False
    """They say that they are moving into it, or name a job. Other aims may be only skills."""


def read_resume(text: str, today: date) -> Resume:
    resume = Resume(_within_bounds(_lines(text[:MAX_CHARACTERS])))
    _find_positions(resume, today)
    for line in resume.lines:
        is_opening = line.section in ("top", "aim") and line.position is None
        if is_opening and len(resume.aims) < _MAX_AIMS and _AIM.search(line.text):
            resume.aims += (aims := aims_in(line.text))
            resume.may_be_leaving |= any(_is_a_move(aim, line.text) for aim in aims)
            line.section = "aim"
    opening = [line.text for line in resume.lines[:4] if line.section == "top"]
    # The first line is most often a name, and many a surname is a trade.
    titles = (_title(text) for text in opening[1:] + opening[:1] if not text.endswith("."))
    resume.headline = next(
        (title for title in titles if sureness(title) > 1 and _is_ordinary(title)), ""
    )
    return resume


def aims_in(line: str) -> list[str]:
    """Of "Seeking design or editing for a charity", the work and not the place."""
    wanted = found[1] if (found := _AIM.search(line)) else ""
    work = re.split(r" (?:for|with|at|where|that|using|in an?) ", wanted.rstrip("."))[0]
    return [aim for aim in re.split(r", | or | and ", work) if terms(aim) - _ANY_WORK][:_MAX_AIMS]


def _is_a_move(aim: str, line: str) -> bool:
    if aim.lower().endswith(("industry", "sector")):
        return False
    return sureness(aim) == SURE or bool(re.search(_MOVING, line, re.IGNORECASE))


def is_undated_job(line: Line) -> bool:
    if line.section != "work" or line.is_header or line.bulleted or len(line.text.split()) > 12:
        return False
    title = _title(line.text)
    return sureness(title) == SURE and title.split()[-1][0].isupper()


def _is_ordinary(title: str) -> bool:
    return terms(spelled_out(title)) <= vocabulary().weights.keys()


def items(line: str) -> list[str]:
    """The parts of a line like "SQL, Python, R", which the model would blur into an average."""
    found = [item.strip(" .") for item in _SEPARATOR.split(line)]
    if len(found) < 2 or len(line.split()) > (2.5 if line.endswith(".") else 4) * len(found):
        return []
    return [item for item in found if len(item.split()) <= 5 and terms(item)]


def _lines(text: str) -> list[Line]:
    # A page's margin breaks sentences; what follows such a break starts in lower case.
    unwrapped = re.sub(
        r"(?m)^([^a-z\n][^\n]{44,}[^\n.\d])(?<!- now)(?<!resent)\n[ \t]*(?=[a-z]{2})",
        r"\1 ",
        BROKEN_PERIOD.sub(" - ", "\n".join(text.replace("\xa0", " ").splitlines())),
    )
    lines: list[Line] = []
    section: Section = "top"
    for raw in re.split(r"\n|(?=[●▪])|(?=•[^•\n]{40})", unwrapped):
        bulleted = bool(_BULLET.match(raw))
        plain = _CONTACT.sub("", _MARKUP.sub("", _BULLET.sub("", raw).strip())).strip()
        label, _, rest = plain.partition(":")
        here = section
        name = " ".join(_LETTER_SPACING.sub("", label.strip("=-_ ")[:50]).split())
        if heading := _HEADING.fullmatch(name) or (
            not bulleted and _LONGER_HEADING.fullmatch(name)
        ):
            here = next(kind for kind in _HEADINGS if kind == heading.lastgroup)
            if not rest.strip():
                section = here
                continue
        for sentence in sentences(re.sub(r"\t|  +", " | ", plain)):
            for piece in textwrap.wrap(_DENIAL.sub("", sentence), MAX_LENGTH):
                if any(map(str.isalnum, piece)):
                    lines.append(Line(piece, here, bulleted))
    return lines


def _within_bounds(lines: list[Line]) -> list[Line]:
    """Too many lines are joined to their neighbours, so that the last still count."""
    size = math.ceil(len(lines) / MAX_LINES)
    if size <= 1:
        return lines
    groups = (lines[start : start + size] for start in range(0, len(lines), size))
    return [Line("; ".join(line.text for line in group), group[0].section) for group in groups]


def _find_positions(resume: Resume, today: date) -> None:
    """A job starts at a line with dates, or just above it, and runs to the next or a heading."""
    lines, current, pastime = resume.lines, None, False
    for place, line in enumerate(lines):
        if place and line.section != lines[place - 1].section:
            current, pastime = None, False
        months = _months(line, resume.positions, today)
        if months is not None and len(resume.positions) < MAX_POSITIONS:
            header = _header(lines, place)
            text = " | ".join(part.text for part in header)
            pastime = bool(_PASTIME.search(text))
            current = None
            if not pastime and not degrees(spelled_out(undotted(line.text))):
                current = len(resume.positions)
                resume.positions.append(Position(_title(text), months, bool(_CASUAL.search(text))))
                for part in header:
                    part.position, part.is_header = current, True
        line.position = current
        if pastime:
            line.is_header = months is not None
        elif line.section == "activities":
            line.is_header = bool(PERIOD.search(line.text) and not line.bulleted)
    _mark_pastimes(lines)


def _mark_pastimes(lines: list[Line]) -> None:
    pastime = False
    for line in lines:
        if line.position is not None or line.section not in ("work", "top"):
            pastime = False
        elif line.is_header:
            pastime = True
        if pastime:
            line.section = "activities"


def _months(line: Line, earlier: list[Position], today: date) -> range | None:
    if line.section in ("activities", "aim"):
        return None
    # A job may turn up here, under a heading that was not recognised.
    if line.section == "education" and sureness(_title(line.text)) < SURE:
        return None
    if period := PERIOD.search(line.text):
        prose = len(line.text.split()) > 14 and not _title(line.text)
        return (
            None
            if prose or (line.bulleted and not _title(line.text))
            else months_ago(period, today)
        )
    duration = DURATION.search(line.text)
    if duration and line.section == "work" and not line.bulleted and _title(line.text):
        start = max((position.months.stop for position in earlier), default=0)
        return range(start, start + round(12 * years(duration)))
    return None


def _header(lines: list[Line], dated: int) -> list[Line]:
    """The dated line and, if it has no title, the short lines beside it, the likeliest first."""
    header = [lines[dated]]
    if sureness(_title(lines[dated].text)) == SURE:
        return header
    for place in (dated - 2, dated - 1, dated + 1):
        if 0 <= place < len(lines):
            line = lines[place]
            free = not (line.bulleted or line.is_header or line.text.endswith("."))
            if free and line.section == header[0].section and len(line.text.split()) <= 9:
                header.append(line)
    return header


def _title(text: str) -> str:
    """The part of a line that is likeliest to name an occupation, if any does."""
    parts = (part.strip(" .-–—") for part in _SEPARATOR.split(PERIOD.sub("|", text)))
    return max(filter(sureness, parts), key=sureness, default="")
