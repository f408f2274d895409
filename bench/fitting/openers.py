"""The words that take a capital only where a line starts."""

import re
from collections import Counter
from collections.abc import Iterable

from shortlist.server.matching.sentences import sentences
from shortlist.server.postings.posting import Posting


def fit_openers(postings: Iterable[Posting]) -> list[str]:
    lines = {
        line.removeprefix("- ")
        for job in postings
        for line in f"{job.description}\n{job.preferred}".splitlines()
        if not line.startswith("## ")
    }
    first, later = Counter[str](), Counter[str]()
    for sentence in {sentence for line in lines for sentence in sentences(line)}:
        for word in re.finditer(r"\b[A-Z][a-z]+\b(?! [A-Z][a-z])", sentence):
            (later if word.start() else first)[word[0]] += 1
    return sorted(word for word, count in first.items() if count >= 4 and count > 2 * later[word])
