"""What a posting asks of a candidate, as a few short statements in the posting's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from shortlist.server.matching.classifier import KINDS, Classified, Kind, classifier
from shortlist.server.matching.conditions import SUBSTITUTION, Condition, condition, facts
from shortlist.server.matching.statements import statements
from shortlist.server.matching.terms import terms
from shortlist.server.matching.vocabulary import vocabulary
from shortlist.server.postings.posting import Posting

MAX_REQUIREMENTS = 12
ASKS = 0.4
"""The probability from which a sentence is taken to ask for something."""

_SURELY = 0.55
_CROWDING = 0.07
"""What a statement loses for each of its kind already chosen, so that every kind gets room."""
_HIGHER_GRADE = re.compile(r"(?:assignment levels?|\bAL\)?) \W?(?:II|2|I.{0,3}B\b)", re.IGNORECASE)
_LOWEST_GRADE = re.compile(r"For Assignment Level I\b(?: \([^)]{0,99}\))?:? ?")
_ENDS_IN_OR = re.compile(r"(?:\bor|\bOR)\W*$")
_STARTS_WITH_OR = re.compile(r"^\W*(?:or|OR|Or)\b\W*")
_ENDS_IN_AND = re.compile(
    r"\band\W*$|\band either\b|(?:and|plus) (?:\w+ ){0,2}one of the following"
)
_AND = re.compile(r"\band\W*$")
_CHOICE = re.compile(r"(?:\beither|one of the following(?: \w+){0,3})\W*$", re.IGNORECASE)
_FLOOR = re.compile(r"however,? .*?(?:all candidates|must)", re.IGNORECASE)
_SOFTENED = re.compile(
    r"prefer|ideal|desir|a plus|bonus|advantage|nice.to|helpful|should\b|\bmay\b|typically|\bif\b"
    r"|certain (?:positions|assignments)|some (?:positions|assignments)|not required"
    r"|you can\b|opportunit(?:y|ies) to|access to|support you",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"^.{0,160}not (?:be )?accept|^.{0,30}(?:months|years?) of (?:this|the required|such) exper"
    r"|in their current|^.{0,120}additional years?|is evidence of|^civil service title:"
    r"|\bno (?:\w+ ){0,4}(?:requirements?|necessary|needed)\b\W*(?:for this \w+\W*)?$",
    re.IGNORECASE,
)
"""It qualifies another sentence's requirement, or says that there is none."""
_VIRTUE = re.compile(
    r"interpersonal|(?:communications?|organi[sz]ational|solving) skills|work ethic|motivated"
    r"|attention to detail|detail.orient|team player|independently|multi.?task|fast.paced|passion",
    re.IGNORECASE,
)
"""Every job asks for these and few résumés show them, so they get a place only if there is room."""
_NEEDS = re.compile(r"(?:minimum |required )?(?:qualifications|requirements|education)\W*", re.I)
_INSISTS = re.compile(r"\b(?:must|required)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Requirement:
    text: str
    kind: Kind
    condition: Condition | None = None
    worth: float = 0
    """How much it deserves one of the few places."""


def requirements(posting: Posting) -> list[str]:
    return [found.text for found in choose(classifier().classify(posting))]


def choose(sentences: list[Classified]) -> list[Requirement]:
    """The most telling: what is required, then preferred, then the duties."""
    found: dict[str, Requirement] = {}
    for requirement in _candidates(sentences):
        found.setdefault(requirement.text.lower(), requirement)
    worth = {
        requirement.text: requirement.worth - _CROWDING * place
        for kind in KINDS
        for place, requirement in enumerate(
            sorted((r for r in found.values() if r.kind == kind), key=lambda r: -r.worth)
        )
    }
    chosen = sorted(worth, key=lambda text: -worth[text])[:MAX_REQUIREMENTS]
    return [r for kind in KINDS for r in found.values() if r.kind == kind and r.text in chosen]


def _candidates(sentences: list[Classified]) -> Iterator[Requirement]:
    for part, group in groupby(map(_as_headed, sentences), lambda found: found.sentence.part):
        found = list(group)
        if part == "qualifications":
            found = _entry_grade(found)
        notes = [one.sentence.text for one in found if _is_note(one.sentence.text)]
        for alternatives in _alternatives(found):
            if len(alternatives) > 1 and (choice := _choice(alternatives, notes)):
                yield choice
            else:
                for one in alternatives:
                    yield from _single(one, notes)


def _as_headed(found: Classified) -> Classified:
    """A degree or a licence under "Qualifications" is required, however briefly it is put."""
    sentence = found.sentence
    is_short = len(sentence.text) < 80 and not _SOFTENED.search(sentence.text)
    if is_short and _NEEDS.fullmatch(sentence.heading) and facts(sentence.text).has_facts:
        return replace(found, asks=max(found.asks, _SURELY), kind="required")
    return found


def _alternatives(sentences: list[Classified]) -> list[list[Classified]]:
    """The sentences in groups, of each of which one is enough. Most stand alone.

    Those joined by "or" are a group. So are those that each name a degree, since no job needs two.
    """
    lines = [list(line) for _, line in groupby(sentences, lambda found: found.sentence.line)]
    groups: list[list[Classified]] = []
    by_degree: list[Classified] = []
    start = 0
    while start < len(lines):
        end = _end_of_alternatives(lines, start)
        run = [found for line in lines[start:end] for found in line]
        for group in [run] if end > start + 1 else [[found] for found in run]:
            if _AND.search(group[-1].sentence.text) or not any(map(_needs_a_degree, group)):
                groups.append(group)
                continue
            if not by_degree:
                groups.append(by_degree)
            by_degree += group
        start = end
    return groups


def _needs_a_degree(found: Classified) -> bool:
    text = found.sentence.text
    is_asked = found.asks >= ASKS or found.sentence.part == "qualifications"
    return is_asked and _is_mandatory(found) and not _is_note(text) and facts(text).degree > 0


def _entry_grade(qualifications: list[Classified]) -> list[Classified]:
    """Civil service titles list every grade's qualifications. The lowest are the minimum."""
    for place, found in enumerate(qualifications):
        text = f"{found.sentence.heading} {found.sentence.text[:160]}"
        if place and _HIGHER_GRADE.search(text):
            return qualifications[:place]
    return qualifications


def _is_note(text: str) -> bool:
    """A rule for swapping one qualification for another asks for nothing itself."""
    if _FLOOR.match(text):
        return True
    swap = SUBSTITUTION.search(text)
    return bool(
        swap and not re.search(r"(?<!education and/)\bor\b[^,]{0,30}$", text[: swap.start()])
    )


def _end_of_alternatives(lines: list[list[Classified]], start: int) -> int:
    """Where the run of lines joined by "or" ends. It may be just the one line."""
    if _ENDS_IN_AND.search(lines[start][-1].sentence.text):
        return start + 1
    offered = start > 0 and _CHOICE.search(lines[start - 1][-1].sentence.text)
    end = start + 1
    while end < len(lines):
        last, following = lines[end - 1][-1].sentence, lines[end][0].sentence
        joined = _ENDS_IN_OR.search(last.text) or _STARTS_WITH_OR.match(following.text)
        # A route may have a list of its own, with the "or" only after that.
        later = last.part == "qualifications" and (end > start + 1 or last.text.endswith(":"))
        later = later and any(_ENDS_IN_OR.search(n[-1].sentence.text) for n in lines[end : end + 6])
        if not (joined or later or (offered and last.listed and following.listed)):
            break
        end += 1
    return end


def _choice(sentences: list[Classified], notes: list[str]) -> Requirement | None:
    routes = []
    for _, line in groupby(sentences, lambda found: found.sentence.line):
        said = [
            f for f in line if f.sentence.text not in notes and not _ASIDE.search(f.sentence.text)
        ]
        factual = [found for found in said if facts(found.sentence.text).has_facts]
        # Items of a route's own list start in lower case, and are not routes.
        routes += factual[:1] or [found for found in said[:1] if found.sentence.text[0].isupper()]
    first = next((found for found in routes if facts(found.sentence.text).has_facts), None)
    if first is None or (first.asks < ASKS and first.sentence.part != "qualifications"):
        return None
    asked = _condition(first, [_bare(found.sentence.text) for found in routes], notes)
    shown = statements(_bare(first.sentence.text))
    if not asked or not shown:
        return None
    ways = list(dict.fromkeys(route.wording for route in asked.routes if route.has_facts))
    text = "; or ".join([shown[0].rstrip("?"), *(ways[1:3] or ["an equivalent"] * asked.flexible)])
    return Requirement(text, _kind(first), asked, worth=3 if asked.mandatory else 1)


def _single(found: Classified, notes: list[str]) -> Iterator[Requirement]:
    text, kind = _bare(found.sentence.text), _kind(found)
    if found.asks < ASKS or found.sentence.text in notes or _ASIDE.search(text):
        return
    shown = statements(text)
    if shown and kind != "duty" and (asked := _condition(found, [text], notes)):
        yield Requirement(shown[0], kind, asked, worth=3 if asked.mandatory else found.asks)
    elif not text.endswith(":"):
        for place, statement in enumerate(shown):
            if words := terms(statement):
                worth = found.asks + 0.5 * vocabulary().rarity(words) - 0.05 * place
                worth -= 0.6 * bool(_VIRTUE.search(statement))
                yield Requirement(statement, kind, worth=worth)


def _bare(text: str) -> str:
    return _LOWEST_GRADE.sub("", _STARTS_WITH_OR.sub("", text))


def _kind(found: Classified) -> Kind:
    """The posting's own word, where it gives one, outweighs the classifier's."""
    text, part = found.sentence.text, found.sentence.part
    if part == "description" or _SOFTENED.search(text):
        return found.kind
    return "required" if part == "qualifications" or _INSISTS.search(text) else "preferred"


def _is_mandatory(found: Classified) -> bool:
    sentence = found.sentence
    if _kind(found) != "required" or (sentence.part == "description" and found.asks < _SURELY):
        return False
    # What follows a semicolon or "preferably" may be only wished for, and the rest still needed.
    main = re.split(r";|\((?!\d|preferred|a plus|desir)|,? (?:preferably|ideally)", sentence.text)[
        0
    ]
    if _SOFTENED.search(sentence.text) and (_SOFTENED.search(main) or not facts(main).has_facts):
        return False
    wished = sentence.part == "preferred" or _SOFTENED.search(sentence.heading)
    return not wished or bool(
        _INSISTS.search(main if _SOFTENED.search(sentence.text) else sentence.text)
    )


def _condition(first: Classified, texts: list[str], notes: list[str]) -> Condition | None:
    floor = next((note for note in notes if _FLOOR.match(note)), "")
    asked = condition(texts, floor, mandatory=_is_mandatory(first))
    return replace(asked, flexible=True) if asked and notes else asked
