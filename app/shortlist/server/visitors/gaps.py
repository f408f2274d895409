"""What to learn next: the requirements that a résumé most often fails to show."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shortlist.contract.applications import Gap
from shortlist.contract.scores import Mark
from shortlist.server.matching.terms import terms

MOST_GAPS = 5
# Two requirements are one if this share of their terms is common to both.
ALIKE = 0.55
# A bachelor's degree in nursing is not a master's, nor a licence, nor years of it.
CREDENTIALS = re.compile(r"bachelor|baccalaureate|master|doctor|ph\.?d|licen|certif|\byears?\b")


@dataclass
class _Group:
    text: str
    terms: set[tuple[str, str]]
    jobs: dict[str, None] = field(default_factory=dict)
    required: bool = False


def commonest(requirements: Mapping[str, Sequence[Mark]]) -> list[Gap]:
    """From each job's marked requirements. A group is named by its shortest wording."""
    unmet = [
        (job, mark)
        for job, marks in requirements.items()
        for mark in marks
        if not mark["met"] and mark["kind"] != "duty"
    ]
    groups: list[_Group] = []
    by_term: dict[tuple[str, str], list[int]] = defaultdict(list)
    for job, mark in sorted(unmet, key=lambda each: (len(each[1]["text"]), each[1]["text"])):
        own = _terms(mark["text"].lower())
        shared = Counter(number for term in own for number in by_term[term])
        likeness, number = max(
            ((2 * count / (len(own) + len(groups[n].terms)), n) for n, count in shared.items()),
            default=(0, 0),
        )
        if likeness < ALIKE:
            number = len(groups)
            groups.append(_Group(mark["text"], own))
            for term in own:
                by_term[term].append(number)
        groups[number].jobs[job] = None
        groups[number].required |= mark["kind"] == "required"
    groups.sort(key=lambda group: (-len(group.jobs), not group.required))
    return [{"text": group.text, "jobs": sorted(group.jobs)} for group in groups[:MOST_GAPS]]


def _terms(text: str) -> set[tuple[str, str]]:
    """Each is paired with the first credential named, so that only like is grouped with like."""
    named = CREDENTIALS.search(text)
    credential = named[0].removesuffix("s").replace("baccalaureate", "bachelor") if named else ""
    return {(credential, term) for term in terms(text) or [text]}
