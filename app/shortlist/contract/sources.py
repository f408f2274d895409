"""What the operator's Sources pages are told."""

from typing import Literal

from typing_extensions import TypedDict


class UploadBegun(TypedDict):
    """The file goes to `url`, in parts of `part_bytes`."""

    url: str
    part_bytes: int


class SourceStatus(TypedDict):
    """`html` is the status, already drawn. `samples` says that the site has only sample jobs."""

    state: Literal["pending", "ready"]
    html: str
    samples: bool


class SourceGone(TypedDict):
    state: Literal["gone"]


SourceStatuses = dict[str, SourceStatus | SourceGone]
"""By each source's number."""
