"""Whether a résumé shows a skill, a duty or years of some work, and on which line.

The model knows what is *alike*, and Java is much like C#. So its likeness is weighed together with
the words that two texts share, and overruled where a requirement names a tool that is missing.
"""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from shortlist.server.matching.background import years_in
from shortlist.server.matching.candidate import EmbeddedResume
from shortlist.server.matching.eligibility import Experience
from shortlist.server.matching.model import Vectors
from shortlist.server.matching.terms import names, spelled_out, terms
from shortlist.server.matching.vocabulary import vocabulary

WEIGHTS = Path(__file__).with_name("fitted") / "evidence.json"

_SURELY, _PERHAPS = 0.63, 0.49
"""The nearness from which a job counts towards years of some work, and from which it might."""
_BETWEEN_FIELDS = re.compile(r"[,;/:(]| or ")
_LEADING = re.compile(r"supervis|oversee|manage|direct", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"[,;/&(]| (?:or|and|in|with|from|is) ")
_CHOICE = re.compile(r"\bor\b|such as|including|e\.g|\blike\b|\betc\b")
_SKILL = re.compile(r"experience|years of|proficien|knowledge|familiar|skill", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Evidence:
    """The line that comes nearest to a requirement."""

    line: str
    signs: dict[str, float]
    """What a logistic regression weighs, to say whether the line meets it."""
    has_tools: bool

    @property
    def is_enough(self) -> bool:
        weights = _weights()
        return self.has_tools and sum(weights[name] * sign for name, sign in self.signs.items()) > 0


def nearest(
    requirement: str, likeness: Vectors, same_work: float, resume: EmbeddedResume
) -> Evidence:
    """`likeness` has its cosine with each passage, and `same_work` is the job's with the résumé."""
    text = spelled_out(requirement)
    wanted = terms(text)
    shared, anywhere = _shared(wanted, resume)
    passages = resume.passages

    def strength(place: int) -> float:
        passage = passages[place]
        # An item must be asked for whole: "Staff Attorney" is no evidence for "Recruit staff".
        if passage.is_item and not passage.terms <= wanted:
            return -1
        in_common = min(len(passage.terms & wanted), 4)
        return float(likeness[place]) + 0.08 * in_common - 0.12 * passage.line.is_header

    best = max(np.argsort(-(likeness + 0.5 * shared))[:8].tolist(), key=strength)
    signs = {
        "always": 1,
        "likeness": float(likeness[best]),
        "words in the line": min(len(passages[best].terms & wanted), 4) / 4,
        "words in the résumé": anywhere,
        "same work": same_work,
        "only a title": passages[best].line.is_header,
        "length": math.log1p(len(wanted)) / 3,
        "leading": bool(_LEADING.match(text)),
    }
    return Evidence(passages[best].line.text, signs, _has_tools(text, resume))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
    return weights


def experience(work: str, likeness: Vectors, body: Vectors, resume: EmbeddedResume) -> Experience:
    """The person's years of `work` or, if that is empty, of work like the job's `body`."""
    person = resume.background
    if person.years is None or not resume.passages:
        return Experience(0, math.inf, None)
    if not person.positions:
        line = resume.passages[int(likeness.argmax())].line.text
        return Experience(person.years * (likeness.max() >= _SURELY), person.years, line)
    fields = [field for item in _BETWEEN_FIELDS.split(work) if (field := terms(item))]
    same_job = resume.position_bodies @ body
    near = _nearness(fields, likeness, same_job, resume)
    # Civil engineering is very like electrical engineering, and is not that.
    is_named = not fields or max(_shared(field, resume)[1] for field in fields) >= 0.6
    sure = near >= np.where(is_named | (same_job > 0.65), _SURELY, _SURELY + 0.25)
    if "duties" in work:  # As in "experience related to the duties above".
        near = np.maximum(near, _nearness([], likeness, same_job, resume))
    elif not fields:  # "Related experience" is for the employer to judge.
        near = near + np.float32(0.06)
    surely = years_in(compress(person.positions, sure))
    perhaps = years_in(compress(person.positions, near >= _PERHAPS))
    if "clerical" in work:  # Most jobs have some, and few résumés call it that.
        perhaps = years_in(position for position in person.positions if not position.is_casual)
    if not _has_tools(f"Experience {work}", resume):
        surely = 0
    # "Twelve years in nursing" may cover jobs that are too old to list.
    unlisted = person.years - years_in(person.positions)
    return Experience(
        surely=surely and surely + unlisted,
        at_most=math.inf if person.has_undated_work else perhaps and perhaps + unlisted,
        line=person.headers[int(np.argmax(near))],
    )


def _nearness(
    fields: list[frozenset[str]], likeness: Vectors, same_job: Vectors, resume: EmbeddedResume
) -> Vectors:
    """How near each position is to work in any of these fields, or else to the job."""
    if not fields:
        return same_job + np.float32(0.28)
    by_line = []
    for places in resume.of_position:
        own = frozenset[str]().union(*(resume.passages[place].terms for place in places))
        named = max(vocabulary().share(field, own) for field in fields)
        by_line.append(likeness[places].max(initial=0) + 0.22 * named)
    blur = 0.04 * math.log(len(fields))  # The model averages a list, of which one item is enough.
    nearness: Vectors = (
        np.array(by_line, np.float32) + np.float32(0.4) * same_job + np.float32(blur)
    )
    return nearness


def _shared(wanted: frozenset[str], resume: EmbeddedResume) -> tuple[Vectors, float]:
    """The share of these terms in each passage, and in the whole résumé."""
    weights = {term: vocabulary().weight(term) for term in sorted(wanted)}
    total = sum(weights.values()) or 1
    shared, anywhere = np.zeros(len(resume.passages), np.float32), 0.0
    for term, weight in weights.items():
        if term in resume.having:
            shared[resume.having[term]] += weight / total
            anywhere += weight / total
    return shared, anywhere


def _has_tools(text: str, resume: EmbeddedResume) -> bool:
    """Of those in a line like "Experience with Django and Docker": most, or one of a choice."""
    named = names(text) if _SKILL.search(text) else frozenset()
    if not named:
        return True
    tools = [tool for item in _BETWEEN_ITEMS.split(text) if (tool := terms(item) & named)]
    known = sum(not resume.having.keys().isdisjoint(tool) for tool in tools)
    return known > (0 if _CHOICE.search(text) else len(tools) / 2)
