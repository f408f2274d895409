"""What each occupation is like, from model-written titles and duties."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.quality import data
from shortlist.server.matching import summaries
from shortlist.server.matching.model import Model, Vectors
from shortlist.server.matching.occupations import EXAMPLES
from shortlist.server.matching.sentences import sentences
from shortlist.server.matching.terms import terms

DESCRIPTIONS = Path(__file__).with_name("labels") / "occupations.txt"


class Occupation(NamedTuple):
    family: int
    titles: list[str]
    duties: list[str]


def fit_and_save(model: Model) -> None:
    occupations = list(_read())
    titles = [summaries.title_vectors(model.embed(one.titles)) for one in occupations]
    described = [_summary(*both, model) for both in zip(occupations, titles, strict=True)]
    np.savez_compressed(
        EXAMPLES,
        described=np.concatenate(described),
        families=[one.family for one in occupations],
        titles=summaries.packed(np.concatenate(titles)),
        first_titles=np.cumsum([0, *map(len, titles[:-1])]),
    )


def _read() -> Iterator[Occupation]:
    lines, family = (line for [line] in data.rows(DESCRIPTIONS)), 0
    for line in lines:
        if line.startswith("="):
            family += 1
        else:
            yield Occupation(family, line.split("; "), list(sentences(next(lines))))


def _summary(occupation: Occupation, titles: Vectors, model: Model) -> summaries.Summaries:
    """Together, the titles count for two duties, as a job's title does."""
    texts = occupation.duties + occupation.titles
    weights = [1] * len(occupation.duties) + [2 / len(titles)] * len(titles)
    return summaries.summarise(
        summaries.unit(titles.mean(axis=0)),
        summaries.body_vector(model.embed(texts), np.array(weights, np.float32)),
        Counter(term for text in texts for term in terms(text)),
    )
