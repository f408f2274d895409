"""Which of about a hundred occupations a job or a résumé is in.

Likeness alone cannot tell that civil design, though much like mechanical design, is another
engineer's work. Here occupations compete for each text, and two texts agree if the same ones win.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching import summaries
from shortlist.server.matching.model import Vectors
from shortlist.server.matching.summaries import OCCUPATIONS, Profile, Summaries

EXAMPLES = Path(__file__).with_name("fitted") / "occupations.npz"

_SIGNAL_WEIGHTS = (0.3, 0.45, 0.25)
"""Of the title, the whole text and its words."""
_TEMPERATURE = 0.04
"""An occupation that is this much less like a text than another is e times less likely."""
_FAMILY = 0.1
"""What an occupation lends to each of its neighbours."""
_RECOGNISED = (0.24, 0.38)
"""The likeness to its nearest occupation from which a job may be in it, and surely is."""
_LOST, _GAINED = 0.55, 0.07


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    described: Summaries
    """Each occupation, as if it were a job."""
    families: NDArray[np.intp]
    titles: Vectors
    """Every occupation's titles, one occupation after another."""
    first_titles: NDArray[np.intp]
    """Where each occupation's titles start."""


@cache
def examples() -> Examples:
    with np.load(EXAMPLES) as fitted:
        titles = summaries.unpacked(fitted["titles"])
        return Examples(fitted["described"], fitted["families"], titles, fitted["first_titles"])


def title_likeness(titles: Vectors) -> Vectors:
    """Of each title to each occupation: to the average of its titles, and to the nearest one."""
    known = examples()
    average = titles @ summaries.unpacked(known.described["title"]).T
    nearest = np.maximum.reduceat(titles @ known.titles.T, known.first_titles, axis=1)
    likeness: Vectors = (average + nearest) / 2
    return likeness


def classify(profile: Profile) -> Vectors:
    """For each of its titles, read beside its whole text, each occupation's odds to the best."""
    return _odds(_likeness(profile))


def likeliest(job: Summaries) -> tuple[NDArray[np.intp], Vectors]:
    """Its occupations and their shares of 255, which are small if it is like none of them."""
    likeness = _likeness(summaries.profile_of(job.tobytes()))
    [shares] = summaries.unit(_odds(likeness)) * np.interp(likeness.max(), _RECOGNISED, (0, 255))
    best = np.argsort(-shares, kind="stable")[:OCCUPATIONS]
    return best, shares[best].round()


def adjusted(likeness: Vectors, person: Vectors, jobs: Summaries) -> Vectors:
    """Each job's likeness: a little more in the person's occupations, and much less in others."""
    shares = jobs["shares"] / np.float32(255)
    sureness = np.linalg.norm(shares, axis=1)
    same = np.minimum((person[jobs["occupations"]] * shares).sum(axis=1), sureness)
    result: Vectors = likeness * (1 - _LOST * (sureness - same)) + _GAINED * same
    return result


def _likeness(profile: Profile) -> Vectors:
    _, body, words = summaries.signals(profile, examples().described).T
    for_title, for_body, for_words = _SIGNAL_WEIGHTS
    titles = title_likeness(profile.titles)
    likeness: Vectors = for_title * titles + for_body * body + for_words * words
    return likeness


def _odds(likeness: Vectors) -> Vectors:
    families = examples().families
    odds = np.exp((likeness - likeness.max(axis=1, keepdims=True)) / _TEMPERATURE)
    odds += _FAMILY * odds @ np.equal.outer(families, families)
    scaled: Vectors = odds / odds.max(axis=1, keepdims=True)
    return scaled
