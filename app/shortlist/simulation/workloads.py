"""What visitors and scores are assumed to do. These are assumptions, not observed traffic.

Each function draws from the `Random` that it is given, so a seed fixes the whole workload.
"""

import math
from random import Random

SCORES_A_PAGE = 20


def carousel_visit(chance: Random) -> list[float]:
    """The seconds before each vote."""
    return _visit(chance, mean=30, median_gap=2, sigma=0.6)


def browsing_visit(chance: Random) -> list[float]:
    """The seconds before each view."""
    return _visit(chance, mean=15, median_gap=8, sigma=0.9)


def healthy_scoring(chance: Random) -> list[float]:
    """The seconds after which each of a page's scores is done, in order."""
    return _page_of_scores(chance.lognormvariate(math.log(1.2), 0.5))


def backlogged_scoring(chance: Random) -> list[float]:
    return _page_of_scores(chance.uniform(10, 90))


def _visit(chance: Random, mean: float, median_gap: float, sigma: float) -> list[float]:
    actions = 1 + round(chance.expovariate(1 / mean))
    return [chance.lognormvariate(math.log(median_gap), sigma) for _ in range(actions)]


def _page_of_scores(last: float) -> list[float]:
    """The others are done evenly over the second before the last."""
    first = max(0, last - 1)
    return [first + (last - first) * n / SCORES_A_PAGE for n in range(1, SCORES_A_PAGE + 1)]
