"""Whether the server could answer, and why not."""

from typing import Literal

from typing_extensions import TypedDict


class Problem(TypedDict):
    """The body of every error, as in RFC 9457. `detail` is a sentence for a person to read."""

    type: str
    title: str
    status: int
    detail: str


class Health(TypedDict):
    status: Literal["ok"]
