"""What is ordinary in postings: how common each word is, and the average sentence's vector.

These were measured once, by `python -m bench.fitting`. Taken from the catalogue, they would change
every score at each import.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

STATISTICS = Path(__file__).with_name("fitted") / "vocabulary.npz"
RAREST = 5.5


@dataclass(frozen=True, slots=True)
class Vocabulary:
    weights: dict[str, float]
    """Inverse document frequencies, where they are under `RAREST`."""
    average_sentence: NDArray[np.float32]
    average_title: NDArray[np.float32]

    def weight(self, term: str) -> float:
        return self.weights.get(term, RAREST)

    def share(self, wanted: frozenset[str], had: frozenset[str]) -> float:
        """How much of `wanted` is in `had`, by weight."""
        return math.fsum(map(self.weight, wanted & had)) / (
            math.fsum(map(self.weight, wanted)) or 1
        )

    def rarity(self, terms: Collection[str]) -> float:
        """From 0 to 1, how unusual the two most unusual of these are."""
        return sum(sorted(map(self.weight, terms))[-2:]) / (2 * RAREST)


@cache
def vocabulary() -> Vocabulary:
    with np.load(STATISTICS) as fitted:
        weights = dict(zip(fitted["terms"].tolist(), fitted["weights"].tolist(), strict=True))
        return Vocabulary(weights, fitted["average_sentence"], fitted["average_title"])
