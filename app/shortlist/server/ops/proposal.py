"""The form that starts an experiment, read and checked."""

import math
from collections.abc import Mapping

from shortlist.contract.delivery import Delivery, LaneSettings
from shortlist.server import delivery

LARGEST_LANE = 100
LONGEST_WAIT = 300
# A lane's settings, each with its label and range.
SETTINGS = {
    "size": ("Reports", 1, LARGEST_LANE),
    "quiet": ("Seconds after the newest", 0, LONGEST_WAIT),
    "age": ("Seconds after the oldest", 0, LONGEST_WAIT),
}


class InvalidProposal(ValueError):
    """The message says which field is wrong, and how."""


def field_name(lane: str, setting: str) -> str:
    return f"{lane.replace(' ', '-')}-{setting}"


BLANK = {"percent": "50", "trial": "single", "ride-along": "on"} | {
    field_name(lane["name"], setting): str(value)
    for lane in delivery.LANES
    for setting, value in lane.items()
    if setting in SETTINGS
}


def read(form: Mapping[str, str]) -> tuple[int, Delivery]:
    """The percentage of visitors on trial, and their settings."""
    percent = int(_number(form.get("percent", ""), "The share of visitors", 1, 99, whole=True))
    if form.get("trial") == "single":
        return percent, delivery.SINGLE_CALLS
    if form.get("trial") != "lanes":
        raise InvalidProposal("Choose single calls or other lane settings.")
    lanes = [_lane(form, lane) for lane in delivery.LANES]
    return percent, {**delivery.DEFAULT, "lanes": lanes, "ride_along": "ride-along" in form}


def _lane(form: Mapping[str, str], usual: LaneSettings) -> LaneSettings:
    def chosen(setting: str) -> float:
        label, least, most = SETTINGS[setting]
        field = field_name(usual["name"], setting)
        what = f"For {usual['name']}, “{label}”"
        return _number(form.get(field, BLANK[field]), what, least, most, whole=setting == "size")

    return {**usual, "size": int(chosen("size")), "quiet": chosen("quiet"), "age": chosen("age")}


def _number(text: str, what: str, least: int, most: int, *, whole: bool) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not least <= number <= most or (whole and not number.is_integer()):
        kind = "a whole number" if whole else "a number"
        raise InvalidProposal(f"{what} must be {kind} from {least} to {most}.")
    return int(number) if number.is_integer() else number
