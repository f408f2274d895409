"""A résumé made ready for scoring."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from shortlist.server.matching import career_change, summaries
from shortlist.server.matching.background import Background, background
from shortlist.server.matching.degrees import degrees
from shortlist.server.matching.model import Model, Vectors
from shortlist.server.matching.resume import (
    Line,
    Position,
    Resume,
    Section,
    aims_in,
    items,
    read_resume,
)
from shortlist.server.matching.summaries import Profile
from shortlist.server.matching.terms import spelled_out, terms
from shortlist.server.matching.vocabulary import vocabulary

MAX_PASSAGES = 1_000
_WORDS = 150
_WEIGHTS: dict[Section, float] = {
    "top": 1,
    "aim": 3,
    "work": 1,
    "education": 0.6,
    "skills": 0.6,
    "activities": 0.3,
}
_HALF_LIFE = 8
"""Years after which a job counts half as much."""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    line: Line
    """The line that it is, or is an item of."""
    is_item: bool
    terms: frozenset[str]


@dataclass(frozen=True, slots=True, eq=False)
class EmbeddedResume:
    passages: list[Passage]
    """What may be quoted as evidence."""
    vectors: Vectors
    weights: Vectors
    """Each passage's share in the person's work."""
    having: dict[str, NDArray[np.intp]]
    """For each term, the passages that have it."""
    of_position: list[NDArray[np.intp]]
    """For each position, its passages."""
    position_bodies: Vectors
    roles: list[str]
    """The line to show for each of the profile's titles."""
    title_terms: frozenset[str]
    wanted: career_change.Wanted
    background: Background


def embed_resume(text: str, model: Model, today: date) -> EmbeddedResume:
    resume = read_resume(text, today)
    person = background(resume, today)
    found = _passages(resume)
    vectors = model.embed([passage.text for passage in found])
    weights = np.array([_weight(passage, resume) for passage in found], np.float32)
    counts: dict[str, float] = defaultdict(float)
    for passage, weight in zip(found, weights.tolist(), strict=True):
        for term in passage.terms if weight else ():
            counts[term] += weight
    roles = _roles(resume, person)
    titles = model.embed([spelled_out(title) for title, _, _ in roles])
    for title, weight, _ in roles:
        for term in terms(spelled_out(title)):
            counts[term] += weight
    rarity = np.array([vocabulary().rarity(passage.terms) for passage in found], np.float32)
    profile = Profile(
        titles=summaries.title_vectors(titles),
        title_weights=np.array([weight for _, weight, _ in roles], np.float32),
        body=summaries.body_vector(vectors, weights * rarity),
        words=summaries.word_table(summaries.word_weights(counts, _WORDS)),
    )
    # Wanting to do something is no evidence of having done it.
    kept = [place for place, passage in enumerate(found) if _is_evidence(passage)]
    found, vectors = [found[place] for place in kept], vectors[kept]
    having = defaultdict(list)
    for place, passage in enumerate(found):
        for term in passage.terms:
            having[term].append(place)
    within = np.array(
        [[p.line.position == place for p in found] for place in range(len(resume.positions))],
        np.float32,
    ).reshape(len(resume.positions), len(found))
    return EmbeddedResume(
        passages=found,
        vectors=vectors,
        weights=(weights[kept] * np.where(within.any(axis=0), 1, 0.3) + 1e-6).astype(np.float32),
        having={term: np.array(places) for term, places in having.items()},
        of_position=[np.flatnonzero(row) for row in within],
        position_bodies=summaries.body_vector(vectors, within),
        roles=[line for _, _, line in roles],
        title_terms=terms(spelled_out(" ".join(title for title, _, _ in roles))),
        wanted=career_change.wanted(profile, len(resume.aims), resume.may_be_leaving),
        background=person,
    )


def _is_evidence(passage: Passage) -> bool:
    line = passage.line
    return line.section != "aim" and not (line.section == "activities" and line.is_header)


def _passages(resume: Resume) -> list[Passage]:
    """Every line, then the items of lists. A job's header stands for its title alone."""
    lines, listed = [], []
    for line in resume.lines:
        if line.section == "aim":
            # The rest of such a line is often about the work that they are leaving.
            lines.append((", ".join(aims_in(line.text)) or line.text, line, False))
        elif line.is_header and line.position is not None:
            title = resume.positions[line.position].title
            if title in line.text:
                lines.append((title or line.text, line, False))
        else:
            lines.append((line.text, line, False))
            if line.section != "education":
                listed += [(item, line, True) for item in items(line.text)]
    distinct = {(text, line.position): (text, line, item) for text, line, item in listed + lines}
    spelled = ((spelled_out(text), line, item) for text, line, item in distinct.values())
    found = [Passage(text, line, item, terms(text)) for text, line, item in spelled]
    return sorted((p for p in found if p.terms), key=lambda p: p.is_item)[:MAX_PASSAGES]


def _weight(passage: Passage, resume: Resume) -> float:
    """Its share in the whole résumé."""
    line = passage.line
    if passage.is_item:
        return 0
    if line.position is not None:
        return _recency(resume.positions[line.position]) * (1.5 if line.is_header else 1)
    is_contact = line.section == "top" and len(line.text.split()) < 9 and bool(resume.positions)
    if is_contact and not (resume.headline and resume.headline in line.text):
        return 0
    if line.section in ("education", "activities") and _is_starting_out(resume):
        return 2 * _WEIGHTS[line.section]
    return _WEIGHTS[line.section]


def _is_starting_out(resume: Resume) -> bool:
    """A graduate's studies say more about their work than their jobs do."""
    return all(position.is_casual for position in resume.positions)


def _recency(position: Position) -> float:
    recency: float = 0.5 ** (position.months.start / 12 / _HALF_LIFE)
    return recency * (0.7 if position.is_casual else 1)


def _roles(resume: Resume, person: Background) -> list[tuple[str, float, str]]:
    """The names of the person's work, aims first, each with its weight and its line."""
    roles = [(aim, 1.0, aim) for aim in resume.aims]
    if resume.headline:
        roles.append((resume.headline, 1, resume.headline))
    roles += [
        (position.title, 0.4 + 0.6 * _recency(position) ** 2, header)
        for position, header in zip(resume.positions, person.headers, strict=True)
        if position.title
    ]
    if resume.positions and _is_starting_out(resume):
        subjects = (items(award.line) or [award.line] for award in person.awards)
        roles += [
            (text, 1, text) for parts in subjects for text in parts if degrees(spelled_out(text))
        ]
    if not roles:
        plain = [line for line in resume.lines if line.section != "activities"]
        roles = [(line.text, 1, line.text) for line in plain[:12]]
    return roles or [("", 0, "")]
