"""What a posting asks of a candidate, as a few short statements in the posting's own words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from shortlist.server.matching.boilerplate import is_boilerplate, opens_boilerplate
from shortlist.server.matching.evidence import degrees
from shortlist.server.matching.sentences import sentences
from shortlist.server.matching.statements import statements
from shortlist.server.matching.terms import terms
from shortlist.server.postings.posting import Posting

MAX_REQUIREMENTS = 12
MAX_PROSE = 50_000
"""Characters read from each of a posting's texts."""
ENOUGH_DUTIES = 4

_QUALIFICATIONS_HEADING = re.compile(
    r"qualifi|requirement|skills|about you|who you are|looking for|you.{0,6} (?:bring|have|need)"
    r"|^experience|preferred|ideal candidate|must.have|nice.to",
    re.IGNORECASE,
)
_DUTIES_HEADING = re.compile(r"duties|responsib|tasks|you.{0,6} do|will:?$", re.IGNORECASE)
_ABOUT_THE_HIRE = re.compile(
    r"\b(?:you|candidates?|applicants?|incumbent|individual|employee|person|position|role)\b.{0,30}?"
    r"\b(?:will|must|should|expected|requires?|responsible)\b"
    r"|\b(?:duties|responsibilities)\b.{0,30} include|\bwill be responsible\b"
    r"|^(?:you\b|must|experience|knowledge|ability|proficien|familiar|responsible)"
    r"|\b(?:is|are) (?:required|preferred)",
    re.IGNORECASE,
)
_VIRTUE = re.compile(
    r"interpersonal|(?:communications?|organi[sz]ational|analytical|solving) skills|work ethic"
    r"|attention to detail|detail.oriented|team player|work independently|multi.?task|fast.paced"
    r"|self.(?:start|motiv)|passionate|demeanou?r",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(r"^(?:about|who)|hours|location|schedule|salary|values", re.IGNORECASE)
"""Boilerplate that often runs on into the job with no heading between them."""
_LOWEST_GRADE = re.compile(r"For Assignment Level I\b(?: \([^)]{0,99}\))?:? ?")
_HIGHER_GRADE = re.compile(r"(?<=[.:]\s)[^.:\n]{0,120}Assignment Levels? II")
_LABEL = re.compile(r"([A-Z][\w’' /&-]{2,50}): ")
_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-hA-H])(?:\.?\) ?|\. |\.(?=[A-Z][a-z]))")
_ENDS_IN_OR = re.compile(r"[;,.] ?or\W*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    heading: str
    listed: bool


def requirements(posting: Posting) -> list[str]:
    """Qualifications, preferences and duties, in that order, taking turns for the room."""
    described = list(_read(posting.description))
    wanted = [s for s in described if _QUALIFICATIONS_HEADING.search(s.heading)]
    rest = [s for s in described if not _QUALIFICATIONS_HEADING.search(s.heading)]
    groups = [
        _statements(_read(_entry_grade(posting.qualifications))),
        _statements(chain(_read(posting.preferred), wanted)),
        _duties(rest),
    ]
    in_turn = (text for turn in zip_longest(*groups) for text in turn if text)
    chosen = set(islice({text.lower(): text for text in in_turn}.values(), MAX_REQUIREMENTS))
    return [text for text in dict.fromkeys(chain(*groups)) if text in chosen]


def _duties(described: list[_Sentence]) -> list[str]:
    """A description's lists. Short of those, its sentences about the hire; short of any, all."""
    listed = _statements(s for s in described if s.listed)
    if len(listed) >= ENOUGH_DUTIES:
        return listed
    return _statements(
        s
        for s in described
        if s.listed or _DUTIES_HEADING.search(s.heading) or _ABOUT_THE_HIRE.search(s.text)
    ) or _statements(described)


def _statements(found: Iterable[_Sentence]) -> list[str]:
    """Virtues that every job asks for, and few résumés show, go last: in only if there is room."""
    texts = [text for sentence in found for text in statements(sentence.text)]
    checkable = [text for text in texts if terms(text) or degrees(text)]
    return sorted(checkable, key=lambda text: bool(_VIRTUE.search(text)))


def _read(prose: str) -> Iterator[_Sentence]:
    """The sentences that are not boilerplate, each with the heading that it stands under."""
    heading = ""
    for line in _first_alternatives(prose[:MAX_PROSE].splitlines()):
        if line.startswith("## "):
            heading = line[3:]
            continue
        listed, found = line.startswith("- "), sentences(_unmarked(line))
        for text in found[:1] if listed else found:
            label = _LABEL.match(text)
            if text.endswith(":") or "core values" in text:
                heading = heading if listed else text
            elif label and not listed and _DUTIES_HEADING.search(label[1]):
                heading = label[1]
                yield _Sentence(text[label.end() :], heading, listed)
            elif not (label and opens_boilerplate(label[1])):
                sentence = _Sentence(text, heading, listed)
                if _is_about_the_work(sentence):
                    yield sentence


def _is_about_the_work(sentence: _Sentence) -> bool:
    if is_boilerplate(sentence.text):
        return False
    if not opens_boilerplate(sentence.heading):
        return True
    runs_on = _PREAMBLE.search(sentence.heading) and not sentence.listed
    return bool(runs_on and _ABOUT_THE_HIRE.search(sentence.text))


def _entry_grade(qualifications: str) -> str:
    """Civil service titles list every grade's qualifications. The lowest are the minimum."""
    return _LOWEST_GRADE.sub("", _HIGHER_GRADE.split(qualifications[:MAX_PROSE], maxsplit=1)[0])


def _first_alternatives(lines: list[str]) -> Iterator[str]:
    """Of "A; or B; or C", only A: one of them is enough, so the others are not lacking.

    Numbered alternatives are followed by the rules for swapping one for another, which go too.
    """
    after_or = in_rules = False
    for line in lines:
        if line.startswith("## "):
            after_or = in_rules = False
        if not (after_or or in_rules):
            yield line
        after_or = bool(_ENDS_IN_OR.search(line[-12:]))
        in_rules |= after_or and bool(_NUMBER.match(line.removeprefix("- ")))


def _unmarked(line: str) -> str:
    text = line.removeprefix("- ")
    number = _NUMBER.match(text)
    return text[number.end() :] if number else text
