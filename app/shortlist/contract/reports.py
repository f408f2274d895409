"""What a visitor records: votes, Applied marks and views."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field, SkipValidation, StrictBool
from typing_extensions import TypedDict

from shortlist.contract.ids import JobId, ReportId
from shortlist.contract.limits import MAX_REPORTS

Vote = Literal["yes", "no", "maybe"]
ChoiceKind = Literal["vote", "applied"]


class ViewData(TypedDict):
    job: JobId


class VoteData(TypedDict):
    job: JobId
    choice: Vote | None


class AppliedData(TypedDict):
    job: JobId
    applied: StrictBool


class _Report(TypedDict):
    id: ReportId
    owner: str
    at: Annotated[int, Field(ge=0, lt=2**53, strict=True, description="Milliseconds since 1970.")]


class VoteReport(_Report):
    kind: Literal["vote"]
    data: VoteData


class AppliedReport(_Report):
    kind: Literal["applied"]
    data: AppliedData


class ViewReport(_Report):
    kind: Literal["view"]
    data: ViewData


Report = VoteReport | AppliedReport | ViewReport


class Reports(TypedDict):
    """Each report is validated alone, so that a bad one does not spoil the others."""

    reports: Annotated[list[SkipValidation[Report]], Field(max_length=MAX_REPORTS)]


class Outcome(TypedDict):
    """`rejected` and `retry` come with a reason."""

    status: Literal["stored", "duplicate", "rejected", "retry"]
    reason: NotRequired[str]


class Result(Outcome):
    id: str | None


class Results(TypedDict):
    """One for each report sent, in order."""

    results: list[Result]


class Choice(TypedDict):
    """The latest report of one kind on a job. `at` lets a page tell if its own is later."""

    value: str | None
    at: int


Choices = dict[ChoiceKind, Choice]
