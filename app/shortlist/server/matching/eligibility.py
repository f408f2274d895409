"""Whether a person meets a job's conditions.

There are three answers, because a résumé leaves things out. Only a plain no is a blocker: a false
one hides a job that the person could have had.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum

from shortlist.contract.scores import Blocker
from shortlist.server.matching.background import Background
from shortlist.server.matching.conditions import Condition, Route
from shortlist.server.matching.degrees import BROAD_SUBJECTS, Degree, families
from shortlist.server.matching.durations import in_words
from shortlist.server.matching.licences import DRIVING, trade_of

_YEARS_OF_STUDY = (0, 0, 2, 4, 6, 8)
"""By degree: what experience must make up for, where it may stand in for education."""
_NEARLY = 0.5
"""Years by which someone may fall short, since a résumé's dates are rough."""
_NAME_OF_WORK = re.compile(
    r"(?!(?:an?|as|to|the) |.*(?:above|following|degree|required))(?:[\w+#./-]++ ?){1,7}", re.I
)
"""A phrase that is short, and reads well after "five years of"."""


class Answer(IntEnum):
    NO = 0
    PERHAPS = 1
    YES = 2


@dataclass(frozen=True, slots=True)
class Experience:
    """A person's years in some kind of work."""

    surely: float
    at_most: float
    line: str | None


@dataclass(frozen=True, slots=True)
class Verdict:
    answer: Answer
    line: str | None = None
    blockers: tuple[Blocker, ...] = ()


def judge(asked: Condition, person: Background, experience: Callable[[str], Experience]) -> Verdict:
    """The verdict on the route that the person comes nearest to."""
    routes = sorted(asked.routes, key=lambda route: route.degree)
    verdicts = [_route(route, person, experience) for route in reversed(routes)]
    # The highest degree that they have needs fewest years. If they have none, name the lowest.
    verdicts = [v for v in verdicts if _has_the_degree(v)] + verdicts[::-1]
    best = max(verdicts, key=lambda verdict: (verdict.answer, bool(verdict.blockers)))
    if best.answer == Answer.NO and asked.flexible:
        floor = [_route(route, person, experience).answer for route in asked.floor]
        swaps = (_by_substitution(route, person, experience) for route in asked.routes)
        if max(floor, default=Answer.YES) > Answer.NO:
            best = max([best, *swaps], key=lambda verdict: verdict.answer)
    return best if asked.mandatory else replace(best, blockers=())


def _has_the_degree(verdict: Verdict) -> bool:
    return all(blocker["kind"] != "degree" for blocker in verdict.blockers)


def _route(route: Route, person: Background, experience: Callable[[str], Experience]) -> Verdict:
    if not route.has_facts:
        # Such as an apprenticeship, which is unlikely in someone who has never done the work.
        return Verdict(Answer.PERHAPS if experience("").at_most else Answer.NO)
    facts = []
    if route.licences:
        facts.append(_licence(route.licences, person))
    if route.years:
        facts.append(_years(route, person, experience(route.work)))
    if route.degree:
        facts.append(_degree(route, person))
    answer = min(fact.answer for fact in facts)
    blockers = tuple(blocker for fact in facts for blocker in fact.blockers)
    return Verdict(answer, facts[0].line if answer == Answer.YES else None, blockers)


def _by_substitution(
    route: Route, person: Background, experience: Callable[[str], Experience]
) -> Verdict:
    """Years beyond those asked for stand in for study, and a higher degree for a year or two."""
    if route.licences and _licence(route.licences, person).answer == Answer.NO:
        return Verdict(Answer.NO)
    held = max((award.degree for award in person.awards), default=Degree.NONE)
    needed = _YEARS_OF_STUDY[route.degree or Degree.BACHELOR]
    studied = _YEARS_OF_STUDY[held]
    if not route.degree:
        studied = min(max(studied, needed), needed + 1)
    elif (
        route.subjects and _degree(replace(route, degree=min(held, route.degree)), person).blockers
    ):
        studied = min(studied, needed - 2)
    if route.degree == Degree.SCHOOL:
        studied = min(studied, 4)
    missing = route.years + needed - studied
    worked = experience(route.work)
    if worked.surely >= max(missing, route.years, 1):
        return Verdict(Answer.YES, worked.line)
    return Verdict(Answer.PERHAPS if worked.at_most + _NEARLY >= missing else Answer.NO)


def _degree(route: Route, person: Background) -> Verdict:
    enough = [award for award in person.awards if award.degree >= route.degree]
    doubt = not person.education_is_known
    for award in sorted(enough, key=lambda award: award.degree):
        answer = _subject(route, award.subject)
        if answer == Answer.YES and award.finished:
            return Verdict(Answer.YES, award.line)
        doubt |= answer > Answer.NO
    if doubt:
        return Verdict(Answer.PERHAPS)
    text = f"Needs {Degree(route.degree).wording}"
    if route.subjects == [["law"]]:
        text = "Needs a law degree"
    elif enough:
        text += " in another subject"
    return Verdict(Answer.NO, blockers=({"kind": "degree", "text": text},))


def _subject(route: Route, studied: frozenset[str]) -> Answer:
    if not route.subjects or any(studied.issuperset(subject) for subject in route.subjects):
        return Answer.YES
    own, wanted = families(studied), set[str]().union(*map(families, route.subjects))
    shares_a_word = any(not (studied - BROAD_SUBJECTS).isdisjoint(s) for s in route.subjects)
    if shares_a_word and route.or_related and own & wanted:
        return Answer.YES
    # Computing goes by so many names that employers take one for another.
    is_near = own & wanted if route.or_related else "computing" in own & wanted
    return Answer.PERHAPS if shares_a_word or is_near or not (own and wanted) else Answer.NO


def _years(route: Route, person: Background, worked: Experience) -> Verdict:
    if worked.surely >= route.years - 0.1 and (person.leads or not route.supervising):
        return Verdict(Answer.YES, worked.line)
    if worked.at_most + min(_NEARLY, route.years / 2) >= route.years:
        return Verdict(Answer.PERHAPS)
    shown = f"about {in_words(worked.at_most)}" if worked.at_most >= 0.2 else "none"
    work = f"of {route.work}" if _NAME_OF_WORK.fullmatch(route.work) else "in this kind of work"
    text = f"Needs {in_words(route.years)} {work}, and your résumé shows {shown}"
    return Verdict(Answer.NO, blockers=({"kind": "years", "text": text},))


def _licence(names: list[str], person: Background) -> Verdict:
    doubt = DRIVING in names
    for name in names:
        if name in person.licences:
            return Verdict(Answer.YES, person.licences[name])
        trade = trade_of(name)
        for words, line in person.licence_lines:
            if 2 * len(trade & words) > len(trade):
                return Verdict(Answer.YES, line)
            doubt |= bool(trade & words)
    if doubt:
        return Verdict(Answer.PERHAPS)
    text = f"Needs {' or '.join(names[:2])}"
    return Verdict(Answer.NO, blockers=({"kind": "licence", "text": text},))
