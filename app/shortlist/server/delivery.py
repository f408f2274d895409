"""How pages are told to talk to the server. A lane is a row of arguments for `fewer.Lane`."""

from typing import Any

LANES: list[dict[str, Any]] = [
    {"name": "votes", "size": 4, "quiet": 5, "age": 15, "expendable": False},
    {"name": "views", "size": 5, "quiet": 30, "age": 30, "expendable": True},
    {"name": "online views", "size": 2, "quiet": 1, "age": 2, "expendable": True},
]

DEFAULT: dict[str, Any] = {"lanes": LANES, "ride_along": True, "prefetch": 3, "hold": 25}

# Each report leaves as it is made, in a request of its own.
SINGLE_CALLS: dict[str, Any] = DEFAULT | {
    "lanes": [lane | {"size": 1, "quiet": 0, "age": 0} for lane in LANES],
    "ride_along": False,
}
