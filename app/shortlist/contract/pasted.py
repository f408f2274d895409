"""Jobs that a visitor has pasted, which nobody else can see."""

from typing import NotRequired

from typing_extensions import TypedDict

from shortlist.contract.jobs import JobSummary


class PastedText(TypedDict):
    """`text` is a posting, or a page's HTML. The rest, where given, overrule what it says."""

    text: str
    title: NotRequired[str]
    employer: NotRequired[str]
    url: NotRequired[str]


class PastedJobs(TypedDict):
    """The newest first."""

    jobs: list[JobSummary]


class ExportedJob(TypedDict):
    id: str
    title: str
    employer: str
    location: str
    url: str
    description: str
    qualifications: str
    preferred: str
    instructions: str
