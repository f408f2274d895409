"""How much each term counts towards a job's rank: more where it is rare, most in a title."""

import math
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, select

from shortlist.server.catalogue.jobs import LISTED, edition
from shortlist.server.catalogue.terms import (
    IN_LABEL,
    IN_TITLE,
    REPEATED,
    as_written,
    terms,
    whole_title,
)
from shortlist.server.storage.tables import job_terms, jobs

SAMPLE_SIZE = 1000
TELLING_WORDS = 40
# They must match like any other, but say nothing about which match is best.
JOINING_WORDS = frozenset(terms("a an and at for in of on or the to with"))

# Whole numbers, whose sum does not depend on the order of adding: pages must not overlap.
Weights = dict[str, int]


@dataclass(frozen=True)
class Vocabulary:
    """How many jobs have each term, in a sample of the catalogue."""

    size: int
    holders: Counter[str]

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        return math.log((self.size + 1) / (self.holders[term] + 0.5))


_vocabularies: dict[str, Vocabulary] = {}


def vocabulary(connection: Connection) -> Vocabulary:
    """The current edition's vocabulary, counted once a process."""
    current = edition(connection)
    if known := _vocabularies.get(current):
        return known
    numbers = connection.scalars(select(jobs.c.number).where(LISTED)).all()
    sample = sorted(numbers)[:: len(numbers) // SAMPLE_SIZE + 1]
    holders: Counter[str] = Counter()
    for row in connection.scalars(select(job_terms.c.terms).where(job_terms.c.number.in_(sample))):
        holders.update(row.split(" "))
    _vocabularies.clear()
    counted = _vocabularies[current] = Vocabulary(len(sample), holders)
    return counted


def for_search(text: str) -> list[Weights]:
    """Two tiers: the words in a title, and then in a label or repeated in the text."""
    words = set(terms(text)) - JOINING_WORDS
    spelt_so = dict.fromkeys(as_written(text) - as_written(" ".join(JOINING_WORDS)), 2)
    return [
        {IN_TITLE + word: 4 for word in words} | {whole_title(text): 1} | spelt_so,
        {IN_LABEL + word: 2 for word in words} | {REPEATED + word: 1 for word in words},
    ]


def for_resume(resume: str, known: Vocabulary) -> Weights:
    """The words that the résumé uses much and postings use little."""
    worth = {
        word: (1 + math.log(count)) * known.rarity(word)
        for word, count in Counter(terms(resume)).items()
        if not word.isdigit() and word not in JOINING_WORDS
    }
    ranked = sorted(worth, key=lambda word: -worth[word])
    # A word that the sample lacks is most often a name, so it takes no other word's place.
    seen = [word for word in ranked if known.holders[word]]
    unseen = [word for word in ranked if not known.holders[word]]
    return {
        place + word: math.ceil(100 * factor * worth[word])
        for word in seen[:TELLING_WORDS] + unseen[:TELLING_WORDS]
        for place, factor in ((IN_TITLE, 3), (REPEATED, 1), ("", 1))
    }


def for_title(title: str, known: Vocabulary) -> Weights:
    """A title's words, to find in other titles."""
    words = {IN_TITLE + word for word in terms(title) if word not in JOINING_WORDS}
    return {word: math.ceil(100 * known.rarity(word)) for word in words}
