"""Who may apply, where a posting shuts out the general public."""

import re
from collections.abc import Iterable
from enum import IntEnum


class Restriction(IntEnum):
    NONE = 0
    STUDENTS = 1
    EMPLOYEES = 2
    CIVIL_SERVICE = 3
    CLEARANCE = 4

    @property
    def wording(self) -> str:
        return _WORDING[self]


_WORDING = (
    "",
    "Open only to current students",
    "Open only to the employer’s current staff",
    "Open only to people who hold its civil service title or are on its exam list",
    "Open only to people who hold a security clearance",
)
_ONLY = r"(?:\bonly\b|\bmust\b|\bopen (?:\w+ )?to\b|\bhave to\b|\brequires?\b)"
_STATUS = (
    r"(?:permanent(?:ly)?\b(?! (?:hous|support|resid|employment|position|contract|role|address))"
    r"|reachable|civil service (?:list|status))"
)
_PATTERNS = {
    restriction: re.compile(pattern, re.IGNORECASE)
    for restriction, pattern in {
        Restriction.CIVIL_SERVICE: rf"{_ONLY}.{{0,70}}?\b{_STATUS}"
        rf"|\b{_STATUS}.{{0,160}}(?:\bonly\b|(?:are eligible to|may) apply)",
        Restriction.EMPLOYEES: r"(?:\bonly (?:open |available )?(?:to|for)|open only to"
        r"|restricted to|limited to|must be(?: an?)?|^only) (?:current|internal|existing)\b.{0,50}"
        r"(?:employee|staff|applicant|candidate)"
        r"|(?:internal (?:applicants|candidates)|(?:current|existing) (?:\w+ ){0,2}"
        r"(?:employees|staff)) only\W*$"
        r"|(?:must|have to) (?:be currently|currently be) employed (?:by|with|at)",
        Restriction.STUDENTS: r"^(?:for .{0,30})?matriculation (?:at|in) an accredited"
        r"|must (?:currently )?be (?:an? )?(?:current(?:ly)? |full.time )?(?:\w+ )?"
        r"(?:student\b|enrolled|matriculated)|^(?:be )?currently (?:enrolled|pursuing)",
        Restriction.CLEARANCE: r"(?:^|must (?:hold|have|possess) )(?:an? )?(?:active|current) "
        r"[\w/ ]{0,25}clearance",
    }.items()
}
_MENTION = re.compile(r"only|must|open|have to|apply|require|matric|current|active|ed to", re.I)
_NOT_A_BAR = re.compile(
    r"also (?:open|be)|prefer|encouraged|\bindicate\b|\bif\b|substitut|a plus|recent grad"
    r"|to obtain|or (?:have )?(?:recently )?(?:graduated|completed)|permanent employment",
    re.IGNORECASE,
)


def restriction(sentences: Iterable[str], *, internal: bool) -> Restriction:
    plain = [text for text in sentences if _MENTION.search(text) and not _NOT_A_BAR.search(text)]
    for kind, pattern in _PATTERNS.items():
        if any(map(pattern.search, plain)):
            return kind
    return Restriction.EMPLOYEES if internal else Restriction.NONE
