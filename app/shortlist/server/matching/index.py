"""The first stage of ranking a catalogue: every job's summary, in memory."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from shortlist.server.matching import occupations, points, summaries
from shortlist.server.matching.candidate import EmbeddedResume
from shortlist.server.matching.degrees import Degree
from shortlist.server.matching.levels import level_cost
from shortlist.server.matching.licences import as_bits
from shortlist.server.matching.model import Vectors
from shortlist.server.matching.restrictions import Restriction
from shortlist.server.matching.summaries import NEVER, SUMMARY, Summaries

_AT_ONCE = 2_048
"""Summaries are unpacked this many at a time, which keeps the work in the processor's cache."""


class JobIndex:
    """Not safe to change from one thread while another reads it."""

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}
        self._ids: list[str] = []
        self._summaries: Summaries = np.zeros(64, SUMMARY)

    def __len__(self) -> int:
        return len(self._ids)

    def __contains__(self, job: object) -> bool:
        return job in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def add(self, job: str, summary: bytes) -> None:
        """Add a job, or replace its summary."""
        [row] = np.frombuffer(summary, SUMMARY)
        if job not in self._rows:
            if len(self) == len(self._summaries):
                self._summaries = np.concatenate(
                    [self._summaries, np.zeros(len(self) // 2, SUMMARY)]
                )
            self._rows[job] = len(self)
            self._ids.append(job)
        self._summaries[self._rows[job]] = row

    def remove(self, job: str) -> None:
        if (row := self._rows.pop(job, None)) is None:
            return
        last = self._ids.pop()
        if last != job:
            self._ids[row], self._rows[last] = last, row
            self._summaries[row] = self._summaries[len(self)]

    def summary(self, job: str) -> bytes:
        return bytes(self._summaries[self._rows[job]].tobytes())

    def candidates(
        self, resume: EmbeddedResume, count: int, among: Iterable[str] | None = None
    ) -> list[str]:
        """The jobs likeliest to score highest, best first. Ids not in the index are passed over."""
        ids = self._ids if among is None else [job for job in among if job in self._rows]
        best = np.argsort(-self.estimates(resume, ids), kind="stable")[:count]
        return [ids[place] for place in best.tolist()]

    def estimates(self, resume: EmbeddedResume, ids: Sequence[str]) -> Vectors:
        """Roughly the score of each of these jobs, which must be in the index."""
        return _joined([_estimates(resume, jobs) for jobs in self._in_turn(ids)])

    def likeness(self, summary: bytes, ids: Sequence[str]) -> Vectors:
        """How near each of these jobs is to another job, or to a role from `Matcher.embed_role`.

        Unrelated work is about 0, and the same line of work is over `points.SAME_WORK`.
        """
        profile = summaries.profile_of(summary)
        return _joined([summaries.likeness(profile, jobs) for jobs in self._in_turn(ids)])

    def _in_turn(self, ids: Sequence[str]) -> Iterator[Summaries]:
        rows = np.array([self._rows[job] for job in ids], np.intp)
        for start in range(0, len(rows), _AT_ONCE):
            yield self._summaries.take(rows[start : start + _AT_ONCE])


def _joined(parts: list[Vectors]) -> Vectors:
    return np.concatenate(parts) if parts else np.zeros(0, np.float32)


def _estimates(resume: EmbeddedResume, jobs: Summaries) -> Vectors:
    """The score, with a guess at the requirements met, and only the blockers that are certain."""
    person = resume.background
    likeness = summaries.likeness(resume.wanted.profile, jobs)
    work = points.work_points(occupations.adjusted(likeness, resume.wanted.occupations, jobs))
    shut_out = ~np.isin(jobs["restriction"], [Restriction.NONE, *person.groups])
    unlicensed = (jobs["licences"] > 0) & (jobs["licences"] & as_bits(person.licences) == 0)
    degree = max(a.degree for a in person.awards) if person.education_is_known else Degree.DOCTOR
    worked = NEVER - 2 if person.years is None else person.years
    kinds = shut_out.astype(np.intp) + unlicensed + (jobs["years"][:, degree] > worked + 1)
    earned = work * (1 + points.FOR_REQUIREMENTS / 100)
    earned *= 1 - level_cost(person.levels, jobs["level"])
    estimates: Vectors = earned - points.blocker_cost(earned, kinds)
    return estimates
