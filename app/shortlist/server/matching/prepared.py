"""A job made ready for scoring, and the bytes that it is stored as.

The bytes are its summary, one line of JSON, and a vector for each requirement. Reading them needs
no model.
"""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

import numpy as np

from shortlist.server.matching import occupations, summaries
from shortlist.server.matching.classifier import Classified, Kind, classifier
from shortlist.server.matching.conditions import Condition, Route
from shortlist.server.matching.degrees import Degree
from shortlist.server.matching.levels import job_level
from shortlist.server.matching.licences import DRIVING, as_bits
from shortlist.server.matching.model import DIMENSIONS, Model, Vectors
from shortlist.server.matching.requirements import ASKS, Requirement, choose
from shortlist.server.matching.restrictions import restriction
from shortlist.server.matching.summaries import NEVER, SUMMARY, Summaries
from shortlist.server.matching.terms import spelled_out, terms
from shortlist.server.matching.vocabulary import vocabulary
from shortlist.server.postings.posting import Posting

MAX_TITLE = 300
_DEPARTMENT = re.compile(
    r"(?<=\w)\W* (?:for |in )?(?:the )?(?:bureau|division|office|department) of .*"
    r"|(?: [-–]|,) [^,]* (?:unit|bureau|division|team)$",
    re.IGNORECASE,
)
_SHARE_OF_THE_BODY: dict[Kind, float] = {"required": 0.7, "preferred": 0.7, "duty": 1}
_TITLE_WEIGHT = 2
"""In the whole job, the title counts for this many sentences."""


class Asked(TypedDict):
    text: str
    kind: Kind


@dataclass(frozen=True, slots=True, eq=False)
class PreparedJob:
    title: str
    employer: list[str]
    requirements: list[Requirement]
    vectors: Vectors
    summary: Summaries


def prepare(posting: Posting, model: Model) -> bytes:
    sentences = classifier().classify(posting)
    chosen = choose(sentences)
    role = role_of(posting.title)
    vectors = model.embed([role, *map(_gist, chosen)])
    weights = np.array([_TITLE_WEIGHT, *map(_share_of_the_body, chosen)], np.float32)
    found = summaries.summarise(
        summaries.title_vectors(vectors[0]),
        summaries.body_vector(vectors, weights),
        _counts(posting.title, sentences),
    )
    found["occupations"], found["shares"] = occupations.likeliest(found)
    conditions = [r.condition for r in chosen if r.condition and r.condition.mandatory]
    years = [_years_needed(conditions, degree) for degree in Degree]
    graduate = next((needed for needed in years[Degree.BACHELOR :] if needed < NEVER), 0)
    found["years"] = years
    found["level"] = job_level(role, posting.level, graduate if conditions else None)
    found["licences"] = _licences_needed(conditions)
    texts = [classified.sentence.text for classified in sentences]
    found["restriction"] = restriction(texts, internal=posting.internal)
    words = {
        "title": posting.title[:MAX_TITLE],
        "employer": sorted(terms(posting.employer[:MAX_TITLE])),
        "requirements": [[r.text, r.kind, r.condition and asdict(r.condition)] for r in chosen],
    }
    line = json.dumps(words, separators=(",", ":")).encode()
    return found.tobytes() + line + b"\n" + summaries.packed(vectors[1:]).tobytes()


def read(job: bytes) -> PreparedJob:
    line, _, vectors = job[SUMMARY.itemsize :].partition(b"\n")
    words = json.loads(line)
    return PreparedJob(
        title=words["title"],
        employer=words["employer"],
        requirements=[
            Requirement(text, kind, facts and _condition(facts))
            for text, kind, facts in words["requirements"]
        ],
        vectors=summaries.unpacked(np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS)),
        summary=np.frombuffer(job, SUMMARY, count=1),
    )


def summary(job: bytes) -> bytes:
    """What a `JobIndex` keeps of a prepared job: its first `SUMMARY.itemsize` bytes."""
    return job[: SUMMARY.itemsize]


def asked(job: bytes) -> list[Asked]:
    return [{"text": found.text, "kind": found.kind} for found in read(job).requirements]


def role_of(title: str) -> str:
    return spelled_out(_DEPARTMENT.sub("", title[:MAX_TITLE]))


def _gist(requirement: Requirement) -> str:
    """What to embed. Of "a degree and two years of nursing", likeness concerns only nursing."""
    routes = requirement.condition.routes if requirement.condition else []
    return next((route.work for route in routes if route.work), spelled_out(requirement.text))


def _share_of_the_body(requirement: Requirement) -> float:
    rarity = vocabulary().rarity(terms(_gist(requirement)))
    return _SHARE_OF_THE_BODY[requirement.kind] * rarity * (0.5 if requirement.condition else 1)


def _counts(title: str, sentences: list[Classified]) -> dict[str, float]:
    counts = Counter(dict.fromkeys(terms(spelled_out(title[:MAX_TITLE])), 4))
    for found in sentences:
        if found.asks >= ASKS and found.sentence.part != "qualifications":
            counts.update(terms(spelled_out(found.sentence.text)))
    # Alternative routes repeat one another, so their words count once.
    listed = (
        f.sentence.text for f in sentences if f.sentence.part == "qualifications" and f.asks >= ASKS
    )
    once = terms(spelled_out(" ".join(listed)))
    return {term: counts[term] + 0.5 * (term in once) for term in counts.keys() | once}


def _years_needed(conditions: list[Condition], degree: Degree) -> int:
    def least(condition: Condition) -> float:
        within_reach = [route.years for route in condition.routes if route.degree <= degree]
        return min(within_reach, default=4 if condition.flexible else NEVER)

    return int(max(map(least, conditions), default=0))


def _licences_needed(conditions: list[Condition]) -> int:
    for condition in conditions:
        if all(route.licences and DRIVING not in route.licences for route in condition.routes):
            return as_bits(name for route in condition.routes for name in route.licences)
    return 0


def _condition(facts: dict[str, Any]) -> Condition:
    routes, floor = ([Route(**route) for route in facts[name]] for name in ("routes", "floor"))
    return Condition(routes, facts["flexible"], floor, facts["mandatory"])
