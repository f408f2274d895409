"""A job in one kilobyte: enough to say how near it is to a person's work, or to another job."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching.degrees import Degree
from shortlist.server.matching.model import DIMENSIONS, Vectors
from shortlist.server.matching.vocabulary import vocabulary

WORDS = 64
OCCUPATIONS = 16
SUMMARY = np.dtype(
    [
        ("title", "i1", DIMENSIONS),
        ("body", "i1", DIMENSIONS),
        ("words", "<u2", WORDS),
        ("weights", "u1", WORDS),
        ("occupations", "u1", OCCUPATIONS),
        ("shares", "u1", OCCUPATIONS),
        ("level", "<f4"),
        ("restriction", "u1"),
        ("licences", "<u4"),
        ("years", "u1", len(Degree)),
    ]
)
"""`weights` are those of the `words`, and `shares` those of the likeliest `occupations`.
`licences` has a bit for each licence of which one is needed. `years` gives the years needed by
someone with each degree, and `NEVER` where that degree is not enough."""
NEVER = 255
Summaries = NDArray[np.void]

_SCALE = 400
"""A unit vector's largest element is about 0.3, so this fits it into a byte."""
_BUCKETS = 2**16
_SIGNAL_WEIGHTS = np.array([0.2, 0.5, 0.3], np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    """A kind of work, in the form that is compared with summaries."""

    titles: Vectors
    title_weights: Vectors
    body: Vectors
    words: Vectors
    """A weight for each of the buckets that words are hashed into."""


def packed(vectors: Vectors) -> NDArray[np.int8]:
    return np.clip(np.round(vectors * _SCALE), -127, 127).astype(np.int8)


def unpacked(vectors: NDArray[np.int8]) -> Vectors:
    return vectors.astype(np.float32) / np.float32(_SCALE)


def title_vectors(embedded: Vectors) -> Vectors:
    return unit(embedded - vocabulary().average_title)


def body_vector(embedded: Vectors, weights: Vectors) -> Vectors:
    """What sets these sentences apart from those of any posting."""
    return unit(weights @ (embedded - vocabulary().average_sentence))


def word_weights(counts: Mapping[str, float], most: int) -> dict[int, float]:
    """The most telling terms by bucket, weighted as in BM25 and scaled to unit length."""
    weight = vocabulary().weight
    scored = sorted(((weight(t) * n / (n + 1.2), t) for t, n in counts.items()), reverse=True)[
        :most
    ]
    length = sum(score**2 for score, _ in scored) ** 0.5 or 1
    return {zlib.crc32(t.encode(errors="replace")) % _BUCKETS: s / length for s, t in scored[::-1]}


def word_table(weights: Mapping[int, float]) -> Vectors:
    table = np.zeros(_BUCKETS, np.float32)
    table[list(weights)] = list(weights.values())
    return table


def summarise(title: Vectors, body: Vectors, counts: Mapping[str, float]) -> Summaries:
    summary = np.zeros(1, SUMMARY)
    words = word_weights(counts, WORDS)
    summary["title"], summary["body"] = packed(title), packed(body)
    summary["words"][0, : len(words)] = list(words)
    summary["weights"][0, : len(words)] = [round(255 * weight) for weight in words.values()]
    return summary


def profile_of(summary: bytes) -> Profile:
    [row] = np.frombuffer(summary, SUMMARY)
    used = row["weights"] > 0
    words = dict(zip(row["words"][used].tolist(), row["weights"][used] / 255, strict=True))
    title = unpacked(row["title"])[None]
    return Profile(title, np.ones(1, np.float32), unpacked(row["body"]), word_table(words))


def signals(profile: Profile, jobs: Summaries) -> Vectors:
    """For each job, the cosines of the titles, of the whole texts and of their words."""
    titles = (unpacked(jobs["title"]) @ profile.titles.T * profile.title_weights).max(axis=1)
    words = (profile.words[jobs["words"]] * jobs["weights"]).sum(axis=1) / 255
    bodies = unpacked(jobs["body"]) @ profile.body
    return np.stack([titles, bodies, words], axis=1).astype(np.float32)


def likeness(profile: Profile, jobs: Summaries) -> Vectors:
    """About 0 for unrelated work, over 0.32 for the same line of work, and 1 for the same text."""
    weighed: Vectors = np.dot(signals(profile, jobs), _SIGNAL_WEIGHTS)
    return weighed


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
    return scaled
