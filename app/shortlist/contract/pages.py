"""What the server writes into a page, so that Python takes over without asking again."""

from typing import Any

from typing_extensions import TypedDict

from shortlist.contract.visitors import Session


class Boot(TypedDict):
    """`replies` has the status and body of each of the first screen's reads, by its name."""

    session: Session
    replies: dict[str, tuple[int, Any]]
