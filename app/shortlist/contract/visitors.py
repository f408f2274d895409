"""A visitor's own data: who they are, their résumé, and the export of it all."""

from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from shortlist.contract.applications import ExportedApplication
from shortlist.contract.delivery import Delivery
from shortlist.contract.limits import MAX_RESUME_CHARACTERS
from shortlist.contract.pasted import ExportedJob
from shortlist.contract.reports import Vote
from shortlist.contract.scores import Breakdown


class Session(TypedDict):
    """What a page needs to start. `key` is the recovery key, and `latest` the newest `at`."""

    id: str
    key: str
    site: str
    has_resume: bool
    resume_key: str
    latest: int
    today: str
    delivery: Delivery


class Me(TypedDict):
    id: str
    votes: dict[str, Vote]
    views: int


class RecoveryKey(TypedDict):
    key: str


class Resume(TypedDict):
    resume: Annotated[str, Field(max_length=MAX_RESUME_CHARACTERS)]


class Profile(TypedDict):
    """While `resume` is empty, scores are those of the `sample` résumé."""

    resume: str
    resume_key: str
    sample: str


class ExportedReport(TypedDict):
    id: str
    kind: str
    job: str | None
    value: str | None
    at: int
    title: str | None
    employer: str | None


class ExportedScore(TypedDict):
    score: int
    breakdown: Breakdown | None


class Participation(TypedDict):
    """What has been counted of a visitor in a running experiment."""

    visitor: str
    experiment: str
    on_trial: bool
    seen: float
    visits: int
    votes: int
    views: int
    reports: int
    report_requests: int
    report_seconds: float
    seconds: float


class Export(TypedDict):
    id: str
    resume: str
    votes: dict[str, Vote]
    applications: dict[str, ExportedApplication]
    settings: dict[str, list[dict[str, Any]]]
    pasted: list[ExportedJob]
    reports: list[ExportedReport]
    experiments: list[Participation]
    scores: dict[str, ExportedScore]
