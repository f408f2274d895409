"""How much each term counts towards a job's rank: more where it is rare, most in a title."""

import math
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, select

from shortlist.server.catalogue.jobs import edition
from shortlist.server.catalogue.terms import IN_LABEL, IN_TITLE, REPEATED, terms, whole_title
from shortlist.server.storage.tables import job_terms

SAMPLE_SIZE = 1000
TELLING_WORDS = 40
# Rare enough in titles to look telling.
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
    numbers = connection.scalars(select(job_terms.c.number).order_by(job_terms.c.number)).all()
    sample = numbers[:: len(numbers) // SAMPLE_SIZE + 1]
    holders: Counter[str] = Counter()
    for row in connection.scalars(select(job_terms.c.terms).where(job_terms.c.number.in_(sample))):
        holders.update(row.split(" "))
    _vocabularies.clear()
    counted = _vocabularies[current] = Vocabulary(len(sample), holders)
    return counted


def for_search(text: str) -> Weights:
    """Among jobs that have every word, one more word in the title outweighs all else."""
    words = set(terms(text))
    in_title = 3 * len(words) + 1
    weights = {whole_title(text): in_title}
    for word in words:
        weights |= {IN_TITLE + word: in_title, IN_LABEL + word: 2, REPEATED + word: 1}
    return weights


def for_resume(resume: str, known: Vocabulary) -> Weights:
    """The words that the résumé uses much and postings use little."""
    worth = {
        word: (1 + math.log(count)) * known.rarity(word)
        for word, count in Counter(terms(resume)).items()
        if not word.isdigit()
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
