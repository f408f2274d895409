"""A résumé and a job in, a score and its reasons out. docs/scores.md describes the method."""

from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np

from shortlist.contract.scores import Blocker, Breakdown, Finding, Mark, Part
from shortlist.server.matching import evidence, occupations, points, prepared, summaries
from shortlist.server.matching.candidate import EmbeddedResume as EmbeddedResume
from shortlist.server.matching.candidate import embed_resume
from shortlist.server.matching.eligibility import Answer, Experience, Verdict, judge
from shortlist.server.matching.levels import level_cost
from shortlist.server.matching.model import Model, Vectors
from shortlist.server.matching.prepared import PreparedJob
from shortlist.server.matching.requirements import Requirement
from shortlist.server.matching.restrictions import Restriction
from shortlist.server.matching.terms import terms
from shortlist.server.matching.vocabulary import vocabulary
from shortlist.server.postings.posting import Posting

VERSION = "11"
"""Changes whenever an embedded job or a score made earlier would now come out differently."""

ENOUGH_TO_JUDGE = 3
"""A job with fewer requirements says too little."""
_SAME_TITLE = 0.55
_UNRELATED = 0.24
"""What the lines of an unrelated résumé and job come to."""
_NEARLY_ALL = 0.8
"""No résumé mentions everything, so meeting this share of the requirements earns all the points."""


@dataclass(frozen=True, slots=True)
class Match:
    score: int
    blockers: list[Blocker]
    reason: str
    """One short line, for a row of results."""
    breakdown: Breakdown


class Matcher:
    def __init__(self, model: Model) -> None:
        self._model = model

    def embed_job(self, posting: Posting) -> bytes:
        return prepared.prepare(posting, self._model)

    def embed_role(self, name: str) -> bytes:
        """The summary of a role such as "school nurse", for `JobIndex.likeness`."""
        return prepared.summary(self.embed_job(Posting(title=name)))

    def embed_resume(self, text: str, today: date | None = None) -> EmbeddedResume:
        """`today` is what the résumé means by "present"."""
        return embed_resume(text, self._model, today or date.today())

    def match(self, resume: EmbeddedResume, job: bytes) -> Match:
        return _match(resume, prepared.read(job))


def _match(resume: EmbeddedResume, job: PreparedJob) -> Match:
    cosines = job.vectors @ resume.vectors.T
    likeness = work_likeness(resume, job, cosines)
    verdicts = [
        _verdict(requirement, row, float(likeness[0]), resume, job)
        for requirement, row in zip(job.requirements, cosines, strict=True)
    ]
    marks: list[Mark] = [
        {
            "text": asked.text,
            "kind": asked.kind,
            "met": found.answer == Answer.YES,
            "line": found.line,
        }
        for asked, found in zip(job.requirements, verdicts, strict=True)
    ]
    found = _restricted(resume, job) + [b for verdict in verdicts for b in verdict.blockers]
    blockers = list({blocker["kind"]: blocker for blocker in reversed(found)}.values())[::-1]
    adjusted = occupations.adjusted(likeness, resume.wanted.occupations, job.summary)
    work = _work(adjusted, changing=resume.wanted.change > 0.5)
    parts = [work, _requirements(job.requirements, marks, work["points"])]
    parts.append(_level(resume, job, sum(part["points"] for part in parts)))
    parts.append(_blockers(blockers, sum(part["points"] for part in parts)))
    return Match(
        score=sum(part["points"] for part in parts),
        blockers=blockers,
        reason=_reason(parts, marks),
        breakdown={
            "title": _title(resume, job),
            "requirements": marks,
            "parts": parts,
            "thin": len(marks) < ENOUGH_TO_JUDGE,
        },
    )


def work_likeness(resume: EmbeddedResume, job: PreparedJob, cosines: Vectors) -> Vectors:
    """That of the whole texts, refined by the `cosines` of each requirement with each passage."""
    whole = summaries.likeness(resume.wanted.profile, job.summary)
    if not cosines.size:
        return whole
    # No résumé mentions everything that its owner can do, so only the better half counts.
    shown = np.sort(cosines.max(axis=1))[len(cosines) // 2 :].mean()
    used = np.average(cosines.max(axis=0), weights=resume.weights)
    titled = vocabulary().share(terms(prepared.role_of(job.title)), resume.title_terms)
    by_line = 0.4 * shown + 0.8 * used + 0.25 * titled - _UNRELATED
    # A career changer's lines are about the work that they are leaving.
    share = 0.55 * min(len(cosines) / 6, 1) * (1 - resume.wanted.change)
    refined: Vectors = (1 - share) * whole + share * by_line
    return refined


def _verdict(
    asked: Requirement,
    likeness: Vectors,
    same_work: float,
    resume: EmbeddedResume,
    job: PreparedJob,
) -> Verdict:
    if asked.condition:
        body = summaries.unpacked(job.summary["body"][0])

        @cache
        def experience(work: str) -> Experience:
            return evidence.experience(work, likeness, body, resume)

        return judge(asked.condition, resume.background, experience)
    if resume.passages:
        nearest = evidence.nearest(asked.text, likeness, same_work, resume)
        if nearest.is_enough:
            return Verdict(Answer.YES, nearest.line)
    return Verdict(Answer.PERHAPS)


def _restricted(resume: EmbeddedResume, job: PreparedJob) -> list[Blocker]:
    person, restriction = resume.background, Restriction(job.summary["restriction"][0])
    if restriction == Restriction.NONE or restriction in person.groups:
        return []
    works_there = 2 * len(person.employers.intersection(job.employer)) > len(job.employer)
    if works_there and restriction in (Restriction.EMPLOYEES, Restriction.CIVIL_SERVICE):
        return []
    return [{"kind": "restricted", "text": restriction.wording}]


def _title(resume: EmbeddedResume, job: PreparedJob) -> Finding:
    likeness = resume.wanted.profile.titles @ summaries.unpacked(job.summary["title"][0])
    line = resume.roles[int(likeness.argmax())] if likeness.max() >= _SAME_TITLE else ""
    return {"text": job.title, "met": bool(line), "line": line or None}


def _work(likeness: Vectors, changing: bool) -> Part:
    if likeness[0] >= points.SAME_WORK:
        text = "The work that you want" if changing else "Your line of work"
    elif likeness[0] >= points.NEIGHBOURING_WORK:
        text = "Near the work that you want" if changing else "Near your line of work"
    else:
        text = "Not the work that you want" if changing else "A different line of work"
    earned = round(float(points.work_points(likeness)[0])) if likeness[0] else 0
    return {"name": "work", "points": earned, "text": text}


def _requirements(asked: list[Requirement], marks: list[Mark], most: int) -> Part:
    """Having a degree and a driver's licence does not make other work a match, hence `most`."""
    met = [one for one, mark in zip(asked, marks, strict=True) if mark["met"]]
    earned, possible = (sum(map(_weight, some)) for some in (met, asked))
    share = min(earned / (_NEARLY_ALL * possible), 1) if marks else 0
    share *= min(len(marks) / ENOUGH_TO_JUDGE, 1)
    worth = round(points.FOR_REQUIREMENTS * share)
    text = f"Your résumé shows {len(met)} of the {len(marks)} things asked for"
    if len(marks) < ENOUGH_TO_JUDGE:
        text = "The posting says too little to judge"
    elif worth > most:
        text += ", which counts for less in other work"
    return {"name": "requirements", "points": min(worth, most), "text": text}


def _weight(asked: Requirement) -> int:
    if asked.condition and asked.condition.mandatory:
        return 4
    return 2 if asked.kind == "required" else 1


def _level(resume: EmbeddedResume, job: PreparedJob, earned: int) -> Part:
    person, level = resume.background.levels, job.summary["level"]
    cost = round(earned * float(level_cost(person, level)[0]))
    text = (
        "More senior than your experience"
        if level[0] > person.highest
        else "Junior to your experience"
    )
    return {
        "name": "level",
        "points": -cost,
        "text": text if cost else "No sign of a different level",
    }


def _blockers(blockers: list[Blocker], earned: int) -> Part:
    cost = round(
        float(points.blocker_cost(np.array([earned], np.float32), np.array([len(blockers)]))[0])
    )
    text = "; ".join(blocker["text"] for blocker in blockers) or "No blockers found"
    return {"name": "blockers", "points": -cost, "text": text}


def _reason(parts: list[Part], marks: list[Mark]) -> str:
    work, _, level, _ = parts
    clauses = [work["text"]]
    if -level["points"] >= work["points"] / 6 > 0:
        clauses.append(level["text"].lower())
    if len(marks) < ENOUGH_TO_JUDGE:
        clauses.append("the posting says too little to judge")
    else:
        clauses.append(f"meets {sum(mark['met'] for mark in marks)} of {len(marks)}")
    return "; ".join(clauses)
