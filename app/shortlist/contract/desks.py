"""What an open hiring desk is told."""

from typing_extensions import TypedDict


class Arrival(TypedDict):
    """A view or a Yes vote, already drawn."""

    key: str
    kind: str
    html: str


class DeskNews(TypedDict):
    """`votes` is null if none has changed. `since` is what to ask with next."""

    arrivals: list[Arrival]
    votes: int | None
    since: str
