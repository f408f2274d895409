"""How a score adds up."""

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching.model import Vectors

FOR_WORK = 70
FOR_REQUIREMENTS = 30

NEIGHBOURING_WORK, SAME_WORK = 0.21, 0.32
"""The likeness at which a job is near a person's line of work, and in it."""
_LIKENESS = (-0.05, 0.12, NEIGHBOURING_WORK, SAME_WORK, 0.5, 0.9)
_POINTS = (0, 8, 20, 44, 65, FOR_WORK)
_KEPT_WITH_BLOCKERS = np.array([1, 0.69, 0.58, 0.5, 0.45], np.float32)
"""By the number of kinds of blocker. With any, a job cannot reach 70."""


def work_points(likeness: Vectors) -> Vectors:
    return np.interp(likeness, _LIKENESS, _POINTS).astype(np.float32)


def blocker_cost(kinds: NDArray[np.intp]) -> Vectors:
    """The share of each job's points that its blockers take."""
    return 1 - _KEPT_WITH_BLOCKERS[kinds]
