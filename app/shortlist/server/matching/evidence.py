"""Whether a passage of a résumé shows what a requirement asks for.

The model knows what is *alike*, and a nurse's licence is much like a driver's, a bachelor's
degree like a master's, Java like C#. So its likeness is raised for the terms that two texts
share, and overruled where a requirement names something that the passage lacks.
"""

import re
from dataclasses import dataclass
from typing import Self

from shortlist.server.matching.terms import names, terms

MET = 0.57
"""The strength at which a passage meets a requirement."""
_RULED_OUT = 0.3
_BY_SHARED_TERMS = (-0.12, 0.05, 0.10, 0.15)
"""What is added to the likeness for no shared term, one, two, and three or more."""

_DEGREES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"high school (?:diploma|graduat|degree)|graduat\w+ from high school|(?-i:\bGED\b)",
        r"\bassociate(?:.?s)? (?:degree|of (?:arts|applied|science))|(?-i:\bAAS\b)",
        r"\bbachelor|baccalaureate|(?:^|^an? |undergraduate |college )degree\b"
        r"|(?-i:\bB\.?(?:S|A|Sc|Eng|SW|BA|FA)\b)",
        r"\bmaster(?:[’']?s\b| of\b| degree)|\bgraduate degree"
        r"|(?-i:\bM\.?(?:Sc|Eng|PA|FA)\b|^M\.?[SA]\b(?! (?:Office|Word|Excel|SQL))|\bM[SA] in\b)",
        r"\bdoctora(?:te|l)|\bdoctor of|juris doctor|(?-i:\bPh\.?D\b)",
    )
]
_ASKS_FOR_LICENCE = re.compile(
    r"\b(?:valid|current|active|possess\w*)\b.{0,60}(?:licen[sc]|registration|certific)"
    r"|(?:licen[sc]e|certification|certificate)\W*(?:required|preferred|$)|^(?:licen[sc]|certifi)ed",
    re.IGNORECASE,
)
_LICENCE = re.compile(r"licen[sc]|certifi|regist|credential|\bcard\b|(?-i:\bPE\b)", re.IGNORECASE)
_LICENCE_GRADES = terms("commercial practitioner clinical")
"""A driver's licence is not a commercial one, nor a nurse's a nurse practitioner's."""
_SUBJECT = re.compile(r"(?: in |(?:doctor|master) of |(?=juris))(.+)", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,;/&(]| (?:or|and|in|with|from|is) ")
_CHOICE = re.compile(r"\bor\b|such as|including|e\.g|\blike\b|\betc\b")
_SKILL = re.compile(r"experience|years of|proficien|knowledge|familiar|skill", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a passage of a résumé offers."""

    terms: frozenset[str]
    degree: int
    licensed: bool
    is_item: bool

    @classmethod
    def of(cls, text: str, *, is_item: bool) -> Self:
        degree = max(degrees(text), default=0)
        return cls(terms(text), degree, bool(_LICENCE.search(text)), is_item)


@dataclass(frozen=True, slots=True)
class Demand:
    """What a requirement asks for."""

    terms: frozenset[str]
    degree: int
    subjects: list[frozenset[str]]
    """Of the degree. Any one will do."""
    licence: bool
    tools: list[frozenset[str]]
    """Those named in a line like “Experience with Django and Docker”."""
    needs_most_tools: bool

    @classmethod
    def of(cls, text: str) -> Self:
        degree = (max if "degree and" in text else min)(degrees(text), default=0)
        subject = _SUBJECT.search(text) if degree > 1 else None
        named = names(text) if _SKILL.search(text) else frozenset()
        return cls(
            terms=terms(text),
            degree=degree,
            subjects=_listed(subject[1]) if subject else [],
            licence=bool(_ASKS_FOR_LICENCE.search(text)),
            tools=[item & named for item in _listed(text) if item & named],
            needs_most_tools=not _CHOICE.search(text),
        )

    @property
    def is_commonplace(self) -> bool:
        """Any degree at all, or an ordinary driver's licence: no sign of the right field."""
        drives = self.licence and "driver" in self.terms and not self.terms & _LICENCE_GRADES
        return drives or (self.degree > 0 and not self.subjects)

    def strength(self, evidence: Evidence, likeness: float, known: frozenset[str]) -> float:
        """On the scale of `likeness`, the texts' cosine. `known` is all the résumé's terms."""
        if self.degree:
            return max(likeness, MET) if self._is_conferred(evidence) else min(likeness, _RULED_OUT)
        shared = len(self.terms & evidence.terms)
        if evidence.is_item and shared < len(evidence.terms):
            return 0  # "Staff Attorney" is no evidence for "Recruit staff".
        strength = likeness + _BY_SHARED_TERMS[min(shared + evidence.is_item, 3)]
        if self.licence:
            possible = self._is_licensed(evidence)
        else:
            possible = not evidence.degree and self._shows_tools(evidence, known)
        return strength if possible else min(strength, _RULED_OUT)

    def _is_conferred(self, evidence: Evidence) -> bool:
        in_subject = not self.subjects or any(s <= evidence.terms for s in self.subjects)
        return evidence.degree >= self.degree and in_subject

    def _is_licensed(self, evidence: Evidence) -> bool:
        same_kind = self.terms & evidence.terms and self.terms & _LICENCE_GRADES <= evidence.terms
        return bool(same_kind) and evidence.licensed

    def _shows_tools(self, evidence: Evidence, known: frozenset[str]) -> bool:
        if not self.tools:
            return True
        has_most = 2 * sum(bool(tool & known) for tool in self.tools) > len(self.tools)
        shows_one = any(tool & evidence.terms for tool in self.tools)
        return shows_one and (has_most or not self.needs_most_tools)


def degrees(text: str) -> list[int]:
    """The levels named, from 1 for a high school diploma to 5 for a doctorate."""
    return [level for level, degree in enumerate(_DEGREES, start=1) if degree.search(text)]


def _listed(text: str) -> list[frozenset[str]]:
    """The terms of each item in "civil engineering, geology or physics"."""
    return [found for item in _BETWEEN_ITEMS.split(text) if (found := terms(item))]
