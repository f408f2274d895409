"""Sorts a posting's sentences into required, preferred, duty and other.

Two logistic regressions share one set of features: whether a sentence asks for anything, and if
so of which kind. `python -m bench.fitting` fits them.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching.outline import Sentence, outline
from shortlist.server.matching.terms import stem
from shortlist.server.postings.posting import Posting

Kind = Literal["required", "preferred", "duty"]
KINDS: tuple[Kind, ...] = ("required", "preferred", "duty")
WEIGHTS = Path(__file__).with_name("fitted") / "sentences.npz"

_NEIGHBOURS = 0.2
"""How far a sentence leans towards those beside it: perks come in runs, and so do duties."""
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[$%?!@]")


@dataclass(frozen=True, slots=True)
class Classified:
    sentence: Sentence
    asks: float
    """The probability that it asks for something."""
    kind: Kind


@dataclass(frozen=True, slots=True)
class Classifier:
    rows: dict[str, int]
    """Each feature's row of `weights`, whose columns are "asks" and then `KINDS`."""
    weights: NDArray[np.float32]
    openers: frozenset[str]
    verbs: frozenset[str]
    """The stems that duties start with."""

    def classify(self, posting: Posting) -> list[Classified]:
        found = outline(posting, self.openers)
        if not found:
            return []
        odds = np.array([self._log_odds(sentence) for sentence in found])
        asks = 1 / (1 + np.exp(-_with_neighbours(odds[:, 0], found)))
        return [
            Classified(sentence, float(chance), KINDS[kind])
            for sentence, chance, kind in zip(found, asks, odds[:, 1:].argmax(axis=1), strict=True)
        ]

    def _log_odds(self, sentence: Sentence) -> NDArray[np.float32]:
        known = {
            self.rows[f]: value
            for f, value in features(sentence, self.verbs).items()
            if f in self.rows
        }
        return np.array(list(known.values()), np.float32) @ self.weights[list(known)]


@cache
def classifier() -> Classifier:
    with np.load(WEIGHTS) as fitted:
        rows = {name: row for row, name in enumerate(fitted["features"].tolist())}
        openers, verbs = (frozenset(fitted[name].tolist()) for name in ("openers", "verbs"))
        return Classifier(rows, fitted["weights"].astype(np.float32), openers, verbs)


def features(sentence: Sentence, verbs: frozenset[str]) -> dict[str, float]:
    text = sentence.text.removeprefix(f"{sentence.heading}: ")
    words, heading = tokens(text), tokens(sentence.heading)[-8:]
    shape = [
        f"part:{sentence.part}",
        f"listed:{sentence.listed}",
        f"length:{len(words).bit_length()}",
        f"colon:{sentence.text.endswith(':')}",
        f"capitals:{_capitals(text)}",
        f"a verb first:{not verbs.isdisjoint(words[:1])}",
        f"a verb first, listed:{not verbs.isdisjoint(words[:1]) and sentence.listed}",
        f"first:{' '.join(words[:1])}",
        f"first two:{' '.join(words[:2])}",
        f"last:{' '.join(words[-1:])}",
    ]
    return (
        {"always": 1.0}
        | _scaled([*words, *map(" ".join, pairwise(words))], 1.0)
        | _scaled([f"under:{w}" for w in (*heading, *map(" ".join, pairwise(heading)))], 0.45)
        | dict.fromkeys(shape, 0.22)
    )


def tokens(text: str) -> list[str]:
    return ["0" if word.isdigit() else stem(word) for word in _TOKEN.findall(text.lower())]


def _capitals(text: str) -> int:
    """From 0 to 3, the share of words with a capital."""
    words = text.split()
    return 3 * sum(word[0].isupper() for word in words) // len(words)


def _scaled(names: Sequence[str], length: float) -> dict[str, float]:
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, length / math.sqrt(len(distinct) or 1))


def _with_neighbours(odds: NDArray[np.float32], found: list[Sentence]) -> NDArray[np.float32]:
    together = np.array([(a.heading, a.part) == (b.heading, b.part) for a, b in pairwise(found)])
    pull = _NEIGHBOURS * np.clip(odds, -3, 3)
    leaning = odds.copy()
    leaning[1:] += together * pull[:-1]
    leaning[:-1] += together * pull[1:]
    return leaning
