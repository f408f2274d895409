"""How a score adds up."""

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching.model import Vectors

FOR_WORK = 70
FOR_REQUIREMENTS = 30

NEIGHBOURING_WORK, SAME_WORK = 0.21, 0.32
"""The likeness at which a job is near a person's line of work, and in it."""
_LIKENESS = (-0.05, 0.12, NEIGHBOURING_WORK, SAME_WORK, 0.57, 0.9)
_POINTS = (0, 8, 20, 44, 65, FOR_WORK)
_MOST_WITH_A_BLOCKER = 69
_KEPT_WITH_BLOCKERS = np.array([1, 0.82, 0.7, 0.6, 0.5], np.float32)
"""By the number of kinds of blocker."""


def work_points(likeness: Vectors) -> Vectors:
    return np.interp(likeness, _LIKENESS, _POINTS).astype(np.float32)


def blocker_cost(earned: Vectors, kinds: NDArray[np.intp]) -> Vectors:
    """The points that each job's blockers take. With any, it stays out of the top band."""
    kept = earned * _KEPT_WITH_BLOCKERS[kinds]
    squeezed = np.interp(kept, (0, 55, 82), (0, 55, _MOST_WITH_A_BLOCKER))
    return np.where(kinds > 0, earned - squeezed, 0).astype(np.float32)
