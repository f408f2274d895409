"""Degrees: their levels, and how near one subject is to another."""

import re
from collections.abc import Collection
from enum import IntEnum

from shortlist.server.matching.terms import stem, terms


class Degree(IntEnum):
    NONE = 0
    SCHOOL = 1
    ASSOCIATE = 2
    BACHELOR = 3
    MASTER = 4
    DOCTOR = 5

    @property
    def wording(self) -> str:
        return _WORDING[self]


_WORDING = (
    "no degree",
    "a high school diploma",
    "an associate degree",
    "a bachelor’s degree",
    "a master’s degree",
    "a doctorate",
)

# "MS" is also Microsoft, "MA" Massachusetts and "AS" a word, so they count only before a subject.
_BEFORE_A_SUBJECT = (
    r"(?!,? (?:Office|Word|Excel|SQL|Project|Access|Teams|Outlook|Power|Visio|Windows|Azure|Dyn))"
    r"(?= in | or |/| degree)"
)
_DEGREE = re.compile(
    r"\b(?:(?P<SCHOOL>high school (?:diploma|graduat\w+|degree|equivalency|education)"
    r"|graduat\w+ from (?:an? )?(?:\w+ )?high school|(?-i:GED\b|HS [Dd]iploma|A.[Ll]evels|GCSE))"
    r"|(?P<ASSOCIATE>associate(?:.?s)? (?:degree|(?:of|in) (?=arts|applied|science))"
    r"|associate[’']s|(?:60|sixty) (?:\(60\) )?(?:semester |college )?credits|two.year college"
    r"|(?-i:AAS\b|HND\b|ADN\b|^A[AS]\b(?=,| in )))"
    r"|(?P<MASTER>master(?:[’']?s\b| of\b(?! social work(?:er| licen))| degree| in\b)"
    r"|(?:post)?graduate degree|advanced degree|j?uris doctor\w*|law degree"
    r"|graduat\w+ (?:from|of) an? (?:[\w-]+ ){0,4}law school"
    r"|(?-i:M(?:Sc|Eng|FA|Arch|Ed|SEd|UP|PP|LS|Phil|Tech|CA)\b|LL\.?M\b"
    rf"|M[SA]\b{_BEFORE_A_SUBJECT}|^M[SA]\b(?=,)))"
    r"|(?P<BACHELOR>bachelor(?:[’']?s)?|baccalaureate"
    r"|(?:^|(?<=\ba )|undergraduate |college |university |(?:four|4).year (?:college )?)degree\b"
    r"|(?-i:B(?:S|A|Sc|Eng|FA|Arch|Com|Tech|Ed|SEE|SME|SCE)\b|LL\.?B\b))"
    r"|(?P<DOCTOR>doctora(?:te|l)|doctor of|(?-i:Ph\.? ?D\b|DPhil|PharmD|PsyD|DrPH|DNP|DDS|MBBS"
    r"|^MD\b)))",
    re.IGNORECASE,
)
_DOTTED_MASTER = re.compile(r"\bM\.([SA])\.(?! ?Ed)(?: in\b)?")
_DOTTED = re.compile(r"\b([BM])\.(?:(S)\.)? ?(Sc|Eng|Ed|Arch|Tech|Com|Phil)\b\.?")

BROAD_SUBJECTS = terms("engineering public management administration studies technology arts")
"""Words that different subjects share: civil engineering is not electrical engineering."""
_FAMILIES = {
    family: frozenset(map(stem, subjects.split()))
    for family, subjects in {
        "building": "engineering engineer architecture construction landscape surveying mechanical"
        " electrical civil structural",
        "computing": "computer computing software information informatics cyber data mathematics"
        " statistics physics engineering technical stem networking",
        "quantity": "mathematics statistics economics data quantitative actuarial epidemiology",
        "business": "business finance accounting economics management administration marketing"
        " commerce resources supply",
        "health": "health nursing medicine medical epidemiology pharmacy nutrition clinical",
        "science": "biology biological chemistry chemical physics physical environmental geology"
        " ecology natural epidemiology stem forensic",
        "society": "social sociology psychology political policy public urban planning criminal"
        " justice economics geography anthropology human counseling education history",
        "law": "law juris legal paralegal",
        "words": "english journalism communications literature history liberal humanities media"
        " marketing writing",
        "design": "design art graphic architecture film media",
    }.items()
}


def undotted(text: str) -> str:
    """With "M.S." and "B.Sc." written so that they survive the loss of their stops."""
    return _DOTTED.sub(
        lambda found: "".join(part or "" for part in found.groups()),
        _DOTTED_MASTER.sub(r"M\1 in", text.replace("B.E. ", "BEng ").replace("B.E.,", "BEng,")),
    )


def degrees(text: str) -> list[tuple[Degree, re.Match[str]]]:
    """Each degree named in a text that has been `spelled_out`."""
    return [(Degree[str(found.lastgroup)], found) for found in _DEGREE.finditer(text)]


def subject_terms(text: str) -> frozenset[str]:
    found = terms(text)
    return found | {"law"} if "juri" in found else found


def families(subject: Collection[str]) -> set[str]:
    def of(words: Collection[str]) -> set[str]:
        return {family for family, stems in _FAMILIES.items() if not stems.isdisjoint(words)}

    return of(set(subject) - BROAD_SUBJECTS) or of(subject)
