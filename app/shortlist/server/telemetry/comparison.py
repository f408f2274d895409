"""Comparing an experiment's arms.

Each measure is a ratio of two sums, such as votes over visits. Visitors are what was drawn by
lot, and one visitor's reports are alike, so the ratio's variance is taken across visitors (the
delta method). That needs only a few sums an arm, which the database works out.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Double, cast, func, literal, select

from shortlist.server.storage.tables import participants

# With six measures, 95% intervals would find a difference between equal arms one time in four.
CONFIDENCE = 0.99
FEWEST_VISITORS = 30  # In each arm, of those that the measure applies to.
FEWEST_ACTIVE = 10  # In both together, of those that did the thing measured.

Sums = dict[str, dict[str, list[float]]]  # By arm and measure, the fields of `Arm`.
Verdict = Literal["too little data", "no clear difference", "lower", "higher"]


@dataclass(frozen=True)
class Measure:
    name: str
    amount: ColumnElement[float]
    per: ColumnElement[float]
    is_time: bool = False


_EACH = participants.c
MEASURES = (
    Measure("Server time a report", _EACH.report_seconds, _EACH.reports, is_time=True),
    Measure("Requests a report", _EACH.report_requests, _EACH.reports),
    Measure("Server time a visit", _EACH.seconds, _EACH.visits, is_time=True),
    Measure("Votes a visit", _EACH.votes, _EACH.visits),
    Measure("Views a visit", _EACH.views, _EACH.visits),
    Measure("Return visits a visitor", _EACH.visits - 1, literal(1.0)),
)


@dataclass(frozen=True)
class Arm:
    """Sums over visitors, for a measure that is `y` per `x`."""

    with_x: float = 0
    with_y: float = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0
    yy: float = 0

    @property
    def ratio(self) -> float | None:
        return self.y / self.x if self.x else None

    @property
    def variance(self) -> float:
        ratio = self.y / self.x
        squared_residuals = max(0, self.yy - 2 * ratio * self.xy + ratio**2 * self.xx)
        return squared_residuals / self.x**2 * self.with_x / (self.with_x - 1)


@dataclass(frozen=True)
class Finding:
    measure: Measure
    control: float | None
    trial: float | None
    interval: tuple[float, float] | None
    """For the trial less the control."""

    @property
    def verdict(self) -> Verdict:
        if self.interval is None:
            return "too little data"
        low, high = self.interval
        return "lower" if high < 0 else "higher" if low > 0 else "no clear difference"


@dataclass(frozen=True)
class Comparison:
    in_control: int
    on_trial: int
    findings: list[Finding]


def sums(connection: Connection, experiment_id: str) -> Sums:
    found: Sums = {"control": {}, "trial": {}}
    for measure in MEASURES:
        x, y = cast(measure.per, Double), cast(measure.amount, Double)
        counts = (func.count().filter(x > 0), func.count().filter(y > 0))
        by_arm = select(_EACH.on_trial, *counts, *map(func.sum, (x, y, x * x, x * y, y * y)))
        by_arm = by_arm.where(_EACH.experiment == experiment_id).group_by(_EACH.on_trial)
        for on_trial, *values in connection.execute(by_arm):
            found["trial" if on_trial else "control"][measure.name] = values
    return found


def compare(found: Sums) -> Comparison:
    arms = [[Arm(*found[arm].get(m.name, ())) for arm in ("control", "trial")] for m in MEASURES]
    findings = [
        Finding(measure, control.ratio, trial.ratio, interval(control, trial))
        for measure, (control, trial) in zip(MEASURES, arms, strict=True)
    ]
    control, trial = arms[-1]  # A measure that applies to everyone.
    return Comparison(int(control.with_x), int(trial.with_x), findings)


def interval(control: Arm, trial: Arm) -> tuple[float, float] | None:
    fewest = min(control.with_x, trial.with_x)
    if fewest < FEWEST_VISITORS or control.with_y + trial.with_y < FEWEST_ACTIVE:
        return None
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    t = z * (1 + (z * z + 1) / (4 * (fewest - 1)))  # Student's, to within 1% from 30 up.
    difference = trial.y / trial.x - control.y / control.x
    margin = t * math.sqrt(control.variance + trial.variance)
    return difference - margin, difference + margin
