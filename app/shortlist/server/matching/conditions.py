"""The facts that a job asks for: a degree, years of experience, a licence.

A *condition* is met by any one of its *routes*, as in "a degree and two years; or six years".
"""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from shortlist.server.matching.degrees import Degree, degrees, subject_terms, undotted
from shortlist.server.matching.durations import DURATION, in_words, years
from shortlist.server.matching.licences import licences_asked, mentions_licence
from shortlist.server.matching.statements import without_legalese
from shortlist.server.matching.terms import spelled_out, terms

MAX_ROUTES = 10

_SCHOOL_OR_EQUIVALENT = re.compile(
    r"(high school \w+|GED)(?: or (?:its |the |an? )?(?:GED|equivalen\w+))+", re.IGNORECASE
)
_OR_CREDITS = re.compile(r"(?<=degree),? or (?:completion of )?(?:60|sixty) [\w() -]{0,30}credits")
_OTHER_ROUTE = re.compile(r"certif|complet|graduat|training|apprentice|licen|program", re.I)
_OR_EQUIVALENT = re.compile(
    r",? \(?(?:and/)?or (?:an? |the |its )?(?:equivalent|comparable|similar|relevant|related)"
    r"(?: \w+){0,2}? (?:experience|qualifications?|background|combination[\w /]{0,50})\)?"
    r"|,? \(?or (?:the )?equivalent\b\)?",
    re.IGNORECASE,
)
SUBSTITUTION = re.compile(
    r"substitut|in lieu|equivalent (?:to|of|combination)|combination of (?:\w+ )?(?:educ|exper)"
    r"|(?:education|experience) (?:and/or \w+ )?(?:which is |that is )?equivalent"
    r"|be credited|credit will be",
    re.IGNORECASE,
)
_OR = re.compile(r"[;,]? \(?(?:and/)?or,? (?:\(?\w[.)] )?", re.IGNORECASE)
_LEAD = re.compile(
    r"(?:(?:an?|at least|minimum|of|have|possess|four.year|completion|awarded) )*", re.I
)
_OPENS_A_LICENCE = re.compile(r"(?:valid|licen[sc]e|admission|certificat|current)", re.IGNORECASE)
_SUBJECT = re.compile(
    r"(?P<between>[^;]{0,90}?)\b(?:in|of(?! science| arts| the| an?\b)) (?P<subject>[^;]+)", re.I
)
_END_OF_SUBJECT = re.compile(
    r" (?:and|with|plus)\b[^,]{0,30}(?:experience|years?|months)\b| from an?\b|\. |including"
    r"| is | and an? (?!related|closely)"
    r"| (?:and|with|plus) (?:at least |a minimum of )?$| or one ",
    re.IGNORECASE,
)
_RELATED = re.compile(
    r"relat|relevant|similar|comparable|equivalent|appropriate|such as|e\.g|etc|other"
    r"|credits|hours",
    re.IGNORECASE,
)
_BETWEEN_ITEMS = re.compile(r"[,/&(:]| (?:or|and|and/or|in) ")
_NO_SUBJECT = terms(
    "closely similar discipline study following one major specialization subject"
    " described above below listed e g i credit semester course following"
)
_NOT_EXPERIENCE = re.compile(
    r"(?:within|every|after|last|past|first|up to|for the|per|with less than) (?:\w+ )?$", re.I
)
_NOT_WORK = re.compile(r"\W*(?:of |in )?(?:\w+ )?(?:participation|driving (?:exp|rec|hist))", re.I)
"""A résumé would not show these."""
_EXPERIENCE = re.compile(r"experience|^\W*(?:of|in|as|with|\w+ing)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(?:described|indicated|listed|mentioned) (?:in|above)|such experience")
_VAGUE = terms(
    "supervisory managerial leadership previous prior job nature qualify duties position"
    " responsibilities role similar satisfactory full time paid recent progressively responsible"
    " particular practical hands commercial equivalent industry"
)
_SUPERVISING = re.compile(
    r"(?:^.{0,8}|which (?:must|shall) have .{0,60})(?:supervis|manageri)(?!.*complex)"
)
_PART_OF_IT = re.compile(r"[,;] (?:at least |including )?\w+ (?:\(\d+\) )?(?:years?|months)\b.*")
_LATER = re.compile(
    r"within \w+ (?:\(\d+\) )?(?:days|months|years?)|obtain"
    r"|^.{0,90}(?:eligib|willing|pending|awaiting)",
    re.IGNORECASE,
)
_WISHED = re.compile(
    r"[,;( ](?:preferably|ideally)\b[^;)]*|[;(][^;(]*(?:preferred|a plus)[^;]*", re.I
)


@dataclass(frozen=True, slots=True)
class Route:
    """One way to qualify. A route with no facts is one that could not be read."""

    degree: int = Degree.NONE
    subjects: list[list[str]] = field(default_factory=list)
    """The terms of each subject that the degree may be in."""
    or_related: bool = False
    years: float = 0
    work: str = ""
    """What the years must have been spent on."""
    supervising: bool = False
    licences: list[str] = field(default_factory=list)

    @property
    def has_facts(self) -> bool:
        return bool(self.degree or self.years or self.licences)

    @property
    def wording(self) -> str:
        parts = (
            self.degree and Degree(self.degree).wording + " in the subject" * bool(self.subjects),
            self.licences and self.licences[0],
            self.years and in_words(self.years) + " of related work" * (not self.degree),
        )
        return " and ".join(fact for fact in parts if isinstance(fact, str))


@dataclass(frozen=True, slots=True)
class Condition:
    routes: list[Route]
    flexible: bool = False
    """Education and experience may stand in for one another."""
    floor: list[Route] = field(default_factory=list)
    """What they may not stand in for: "However, all candidates must have…"."""
    mandatory: bool = True


def condition(
    alternatives: list[str], floor: str = "", *, mandatory: bool = True
) -> Condition | None:
    """What these sentences ask for, any one being enough, or None if they state no fact."""
    routes, flexible = [], False
    for alternative in alternatives[:MAX_ROUTES]:
        text, equivalents = _OR_EQUIVALENT.subn("", _plain(alternative))
        flexible |= bool(equivalents)
        for piece in _alternatives(text):
            if SUBSTITUTION.search(piece):
                flexible = True
            elif (route := _route(piece)).has_facts or _OTHER_ROUTE.search(piece):
                routes.append(route)
    if not any(route.has_facts for route in routes):
        return None
    work = next((route.work for route in routes if route.work), "")
    lowest = [_route(piece) for piece in _alternatives(_plain(floor))] if floor else []
    routes, lowest = (
        [replace(r, work=work) if r.years and not r.work else r for r in some[:MAX_ROUTES]]
        for some in (routes, lowest)
    )
    return Condition(routes, flexible, lowest, mandatory)


@lru_cache(maxsize=256)
def facts(text: str) -> Route:
    """Those of a sentence, read as if it offered one route."""
    return _route(_plain(text))


def _plain(text: str) -> str:
    text = _WISHED.sub("", spelled_out(undotted(without_legalese(text))))
    return _OR_CREDITS.sub("", _SCHOOL_OR_EQUIVALENT.sub(r"\1", text))


def _alternatives(text: str) -> list[str]:
    """Cut at each "or" that starts a new route, which that of "a BS or MS in physics" does not."""
    pieces, start = [], 0
    for found in _OR.finditer(text):
        before = text[start : found.start()]
        after = _LEAD.sub("", text[found.end() : found.end() + 120], count=1)
        if any(degree.start() < 3 for _, degree in degrees(after)):
            cut = not any(len(before) - degree.end() < 9 for _, degree in degrees(before))
        elif DURATION.match(after):
            cut = not re.search(r"\d$", before)
        else:
            cut = bool(_OPENS_A_LICENCE.match(after) and not mentions_licence(before))
            cut |= bool(SUBSTITUTION.search(after[:45]))
        if cut:
            pieces.append(before)
            start = found.end()
    return [*pieces, text[start:]]


def _route(text: str) -> Route:
    route = Route(licences=[] if _LATER.search(text) else _licences(text))
    if named := degrees(text):
        gap = text[named[0][1].end() : named[1][1].start()] if len(named) > 1 else ""
        both = " and " in gap and " or " not in gap
        level, found = (max if both else min)(named, key=lambda degree: degree[0])
        adjacent = [m for _, m in named if 0 <= m.start() - found.end() < 14]
        route = _with_subjects(replace(route, degree=level), text, (adjacent or [found])[-1])
    for duration in DURATION.finditer(text):
        before, after = text[: duration.start()], text[duration.end() :]
        if _NOT_WORK.match(after):
            continue
        if not _NOT_EXPERIENCE.search(before[-30:]) and (
            _EXPERIENCE.search(after[:90]) or "experience" in before[-50:].lower()
        ):
            work = _PART_OF_IT.sub("", after if terms(after) else before)
            return replace(
                route,
                years=years(duration),
                work="" if _REFERS_BACK.search(work[:45]) else _work(work),
                supervising=bool(_SUPERVISING.search(after)),
            )
    return route


def _licences(text: str) -> list[str]:
    """Years "after admission to the bar" or "in a licensed school" ask for no licence."""
    clauses = re.split(r"[;,]? and (?=an? |poss|must)", text)
    heads = (DURATION.split(clause, maxsplit=1)[0] for clause in clauses)
    return list(dict.fromkeys(name for head in heads for name in licences_asked(head)))


def _with_subjects(route: Route, text: str, degree: re.Match[str]) -> Route:
    if re.search("juris|law", degree[0], re.IGNORECASE):
        return replace(route, subjects=[["law"]])
    start = degree.end() - 3 * degree[0].lower().endswith((" of", " in"))
    duration = DURATION.search(text, start)
    found = _SUBJECT.match(text, start, duration.start() if duration else len(text))
    if route.degree < Degree.ASSOCIATE or not found:
        return route
    if re.search(r"experience|years?\b|months|licen|admi|minimum", found["between"]):
        return route
    subject = _END_OF_SUBJECT.split(found["subject"], maxsplit=1)[0]
    items = (subject_terms(item) - _NO_SUBJECT for item in _BETWEEN_ITEMS.split(subject))
    return replace(
        route,
        subjects=[sorted(item) for item in items if item],
        or_related=bool(_RELATED.search(found["between"] + subject)),
    )


def _work(text: str) -> str:
    text = re.sub(r"^\W*(?:of |in )?|[ ,;.]{0,4}(?:\b(?:or|and)\W{0,4})?$", "", text[:600])
    return text if terms(text) - _VAGUE else ""
