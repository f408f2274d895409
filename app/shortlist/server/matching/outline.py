"""A posting as sentences, each with the heading that it stands under."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from shortlist.server.matching.sentences import sentences
from shortlist.server.postings.posting import Posting

MAX_PROSE = 50_000
"""Characters read from each of a posting's texts."""
MAX_SENTENCES = 400
"""Read from each text. A long posting has about 80."""
MAX_SENTENCE = 1_500

Part = Literal["qualifications", "description", "preferred"]

_TOPIC = (
    r"About (?:us|you|the (?:role|job|team|company|position))|Who (?:we|you) are"
    r"|What (?:you|we)(?:[’']ll| will|[’']re| are)?"
    r" (?:do|be doing|need|bring|offer|get|looking for)(?: you)?"
    r"|(?:Key |Main |Your |Job |Minimum |Required |Preferred )?"
    r"(?:[Rr]esponsibilities|[Qq]ualifications|[Rr]equirements)|Duties|Benefits|Perks"
    r"|Your (?:profile|tasks|role)|We offer|Nice to have|Job description|How to apply"
)
_RUN_IN_HEADING = re.compile(rf"(?=[A-Z])({_TOPIC})(?: ?:? (?=[A-Z\d<])|\W*$)")
_STAR = re.compile(r" \*(?=[A-Z][a-z])")
_LABEL = re.compile(r"([A-Z][\w’' /&-]{2,40}): ")
_COUNTER = re.compile(r"\(?(?:\d{1,2}|[a-hA-H])(?:\.?\) ?|\. |\.(?=[A-Z][a-z]))")
_CAPITAL_IN_A_SENTENCE = re.compile(r"(?<=[\w)+#>]) (?=([A-Z][a-z]+)( [a-z\d])?)")
_LEADS_ON = re.compile(
    r"\b(?:an?|and|as|at|by|for|from|in|of|on|or|our|the|to|with"
    r"|Social|Key|Main|Your|Job|Minimum|Required|Preferred|Qualification|License)$"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    heading: str
    part: Part
    listed: bool
    line: int = 0
    """Which line of its part it is on."""


def outline(posting: Posting, openers: Collection[str]) -> list[Sentence]:
    """`openers` are words such as "Ability", whose capital shows where a line break was lost."""
    parts: dict[Part, str] = {
        "qualifications": posting.qualifications,
        "description": posting.description,
        "preferred": posting.preferred,
    }
    return [
        sentence
        for part, prose in parts.items()
        for sentence in islice(_read(prose[:MAX_PROSE], part, openers), MAX_SENTENCES)
    ]


def _read(prose: str, part: Part, openers: Collection[str]) -> Iterator[Sentence]:
    heading = ""
    for number, line in enumerate(prose.splitlines()):
        if line.startswith("## "):
            heading = line[3:100]
            continue
        listed, label = line.startswith("- "), None
        for whole in chain(*map(sentences, _STAR.split(_unmarked(line)))):
            for text in _run_together(whole[:MAX_SENTENCE], () if listed else openers):
                if not listed and (topic := _RUN_IN_HEADING.match(text)):
                    heading, label, text = topic[1], None, text[topic.end() :]
                label = _LABEL.match(text) or label
                if any(map(str.isalpha, text)):
                    yield Sentence(text, label[1] if label else heading, part, listed, number)
                if text.endswith(":") and not listed:
                    heading, label = text[-100:], None


def _run_together(text: str, openers: Collection[str]) -> Iterator[str]:
    start = 0
    for gap in _CAPITAL_IN_A_SENTENCE.finditer(text):
        opens = (gap[2] and gap[1] in openers) or _RUN_IN_HEADING.match(text, gap.end())
        if opens and not _LEADS_ON.search(text[max(start, gap.start() - 16) : gap.start()]):
            yield text[start : gap.start()]
            start = gap.end()
    yield text[start:]


def _unmarked(line: str) -> str:
    text = line.removeprefix("- ")
    counter = _COUNTER.match(text)
    return text[counter.end() :] if counter else text
