"""How pages are told to talk to the server."""

from shortlist.contract.delivery import Delivery, LaneSettings
from shortlist.contract.limits import MAX_HOLD_SECONDS

LANES: list[LaneSettings] = [
    {"name": "votes", "size": 4, "quiet": 5, "age": 15, "expendable": False},
    {"name": "views", "size": 5, "quiet": 30, "age": 30, "expendable": True},
    {"name": "online views", "size": 2, "quiet": 1, "age": 2, "expendable": True},
]

DEFAULT: Delivery = {"lanes": LANES, "ride_along": True, "prefetch": 3, "hold": MAX_HOLD_SECONDS}

# Each report leaves as it is made, in a request of its own.
SINGLE_CALLS: Delivery = {
    **DEFAULT,
    "lanes": [{**lane, "size": 1, "quiet": 0, "age": 0} for lane in LANES],
    "ride_along": False,
}
