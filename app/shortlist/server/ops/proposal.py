"""The form that starts an experiment, read and checked."""

import math
from collections.abc import Mapping

from shortlist.server import delivery
from shortlist.server.telemetry.experiments import Delivery

LARGEST_LANE = 100
LONGEST_WAIT = 300
# A lane's settings, each with its label and range.
SETTINGS = {
    "size": ("Reports", 1, LARGEST_LANE),
    "quiet": ("Seconds after the newest", 0, LONGEST_WAIT),
    "age": ("Seconds after the oldest", 0, LONGEST_WAIT),
}


class Unsound(ValueError):
    """The message says which field is wrong, and how."""


def field_name(lane: str, setting: str) -> str:
    return f"{lane.replace(' ', '-')}-{setting}"


BLANK = {"percent": "50", "trial": "single", "ride-along": "on"} | {
    field_name(lane["name"], setting): str(lane[setting])
    for lane in delivery.LANES
    for setting in SETTINGS
}


def read(form: Mapping[str, str]) -> tuple[int, Delivery]:
    """The percentage of visitors on trial, and their settings."""
    percent = int(_number(form.get("percent", ""), "The share of visitors", 1, 99, whole=True))
    if form.get("trial") == "single":
        return percent, delivery.SINGLE_CALLS
    if form.get("trial") != "lanes":
        raise Unsound("Choose single calls or other lane settings.")
    lanes = [dict(lane) for lane in delivery.LANES]
    for lane in lanes:
        for setting, (label, least, most) in SETTINGS.items():
            text = form.get(field_name(lane["name"], setting), str(lane[setting]))
            what = f"For {lane['name']}, “{label}”"
            lane[setting] = _number(text, what, least, most, whole=setting == "size")
    return percent, delivery.DEFAULT | {"lanes": lanes, "ride_along": "ride-along" in form}


def _number(text: str, what: str, least: int, most: int, *, whole: bool) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise Unsound(f"{what} must be {kind} from {least} to {most}.")
    return int(number) if number.is_integer() else number
