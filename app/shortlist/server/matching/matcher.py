"""A résumé and a job in, a score and its reasons out. docs/scores.md describes the method."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from shortlist.server.matching.evidence import MET, Demand, Evidence
from shortlist.server.matching.model import DIMENSIONS, Model, Vectors
from shortlist.server.matching.requirements import requirements
from shortlist.server.matching.resume import passages
from shortlist.server.matching.terms import spelled_out, terms
from shortlist.server.postings.posting import Posting

VERSION = "4"
"""Changes whenever an embedded job or a score made earlier would now come out differently."""

_TITLE_MET = 0.62
_TITLE_HEAD_START = 0.1
"""Titles are short, so they resemble one another more than sentences do."""
_WEAKER_HALF_WEIGHT = 0.4
_FULL_STRENGTH = 0.75
"""Past this, copying a requirement word for word earns nothing more."""
_COMMONPLACE_STRENGTH = 0.4
_FIT_AT_50, _STEEPNESS = 0.455, 14
_CANDIDATES = 25
"""How many of the passages most like a requirement are weighed as evidence for it."""

_DEPARTMENT = re.compile(
    r"(?<=\w)\W* (?:for |in )?(?:the )?(?:bureau|division|office|department) of .*"
    r"|(?: [-–]|,) [^,]* (?:unit|bureau|division|team)$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, eq=False)
class EmbeddedResume:
    """For each passage the line to show, what it offers and its vector; then all their terms."""

    lines: list[str]
    evidence: list[Evidence]
    vectors: Vectors
    terms: frozenset[str]


@dataclass(frozen=True, slots=True)
class Match:
    score: int
    breakdown: dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Finding:
    """How well the résumé answers one thing that the job asks, and the line if that is enough."""

    text: str
    strength: float = 0
    line: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "met": self.line is not None, "line": self.line}


class Matcher:
    def __init__(self, model: Model) -> None:
        self._model = model

    def embed_job(self, posting: Posting) -> bytes:
        """One line of JSON, listing the title and requirements, then their float16 vectors."""
        asked = requirements(posting)
        role = _DEPARTMENT.sub("", posting.title[:300])
        vectors = self._model.embed([spelled_out(text) for text in [role, *asked]])
        texts = json.dumps([posting.title, *asked])
        return texts.encode() + b"\n" + vectors.astype("<f2").tobytes()

    def embed_resume(self, text: str) -> EmbeddedResume:
        found = passages(text)
        texts = [spelled_out(passage.text) for passage in found]
        return EmbeddedResume(
            lines=[passage.line for passage in found],
            evidence=[
                Evidence.of(text, is_item=passage.text != passage.line)
                for text, passage in zip(texts, found, strict=True)
            ],
            vectors=self._model.embed(texts),
            terms=terms(" ".join(texts)),
        )

    def match(self, resume: EmbeddedResume, job: bytes) -> Match:
        texts, _, vectors = job.partition(b"\n")
        title, *asked = json.loads(texts)
        if not resume.lines:
            return _match(0, _Finding(title), [_Finding(text) for text in asked])
        likeness = np.frombuffer(vectors, "<f2").reshape(-1, DIMENSIONS) @ resume.vectors.T
        role = _find_title(title, likeness[0], resume)
        found = [_find(text, row, resume) for text, row in zip(asked, likeness[1:], strict=True)]
        return _match(_score(role, found), role, found)


def _match(score: int, title: _Finding, found: list[_Finding]) -> Match:
    return Match(score, {"title": title.as_json(), "requirements": [f.as_json() for f in found]})


def _find_title(title: str, likeness: Vectors, resume: EmbeddedResume) -> _Finding:
    # Having done the job says more than having studied for it.
    likeness = likeness - np.array([0.1 * bool(e.degree) for e in resume.evidence], np.float32)
    best = int(likeness.argmax())
    strength = float(likeness[best])
    met = strength >= _TITLE_MET and terms(spelled_out(title)) & resume.evidence[best].terms
    return _Finding(title, strength, resume.lines[best] if met else None)


def _find(requirement: str, likeness: Vectors, resume: EmbeddedResume) -> _Finding:
    demand = Demand.of(spelled_out(requirement))
    strength, best = max(
        (demand.strength(resume.evidence[index], float(likeness[index]), resume.terms), index)
        for index in np.argsort(-likeness)[:_CANDIDATES]
    )
    line = resume.lines[best] if strength >= MET else None
    most = _COMMONPLACE_STRENGTH if demand.is_commonplace else _FULL_STRENGTH
    return _Finding(requirement, min(strength, most), line)


def _score(title: _Finding, found: list[_Finding]) -> int:
    """The weighted mean strength, on an S-curve from 0 to 100.

    No résumé mentions everything that its owner can do, so the weaker half counts for less.
    """
    strengths = sorted((finding.strength for finding in found), reverse=True)
    weights = [1 if rank < len(found) / 2 else _WEAKER_HALF_WEIGHT for rank in range(len(found))]
    title_weight = 1 + len(found) / 4
    fit = np.average(
        [title.strength - _TITLE_HEAD_START, *strengths], weights=[title_weight, *weights]
    )
    return round(100 / (1 + math.exp(-_STEEPNESS * (fit - _FIT_AT_50))))
