"""Poll schedules. A schedule gives the seconds from poll `n` to the next, counting from 0."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    Schedule = Callable[[int], float]


def fibonacci(n: int) -> float:
    """1, 1, 2, 3, 5, 8, 13…"""
    gap, following = 1, 1
    for _ in range(n):
        gap, following = following, gap + following
    return gap


def linear(n: int) -> float:
    """1, 2, 3, 4…"""
    return n + 1


def doubling(n: int) -> float:
    """1, 2, 4, 8…"""
    return 1 << n


def every(seconds: float) -> Schedule:
    """The same gap each time."""
    if seconds <= 0:
        raise ValueError("The gap between polls must be above zero.")
    return lambda n: seconds
