"""How pages are told to talk to the server."""

from typing_extensions import TypedDict


class LaneSettings(TypedDict):
    """The arguments of a `fewer.Lane`."""

    name: str
    size: int
    quiet: float
    age: float
    expendable: bool


class Delivery(TypedDict):
    """`prefetch` is a number of jobs, and `hold` the seconds that a poll may be held."""

    lanes: list[LaneSettings]
    ride_along: bool
    prefetch: int
    hold: int
