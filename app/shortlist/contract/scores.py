"""How well a résumé matches a job."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict


class Finding(TypedDict):
    """One thing that the job asks, and the line of the résumé that meets it."""

    text: str
    met: bool
    line: str | None


class Breakdown(TypedDict):
    title: Finding
    requirements: list[Finding]


class PendingScore(TypedDict):
    state: Literal["pending"]


class ReadyScore(TypedDict):
    """`score` is from 0 to 100. `breakdown` is sent only where it was asked for."""

    state: Literal["ready"]
    score: int
    breakdown: NotRequired[Breakdown]


class FailedScore(TypedDict):
    state: Literal["failed"]
    reason: NotRequired[str]


Score = PendingScore | ReadyScore | FailedScore


class Scores(TypedDict):
    """By job id."""

    scores: dict[str, Score]
