"""Whether what is listed as a requirement is one, by SkillSpan's annotators."""

from collections.abc import Callable

from bench.quality import data
from shortlist.server.matching.requirements import requirements
from shortlist.server.postings.posting import Posting


def measure(
    jobs: list[Posting], split: str, listed: Callable[[Posting], list[str]] = requirements
) -> tuple[float, int]:
    """The share that are right, and how many postings have under three right."""
    labelled = data.skillspan(split)
    right = [[data.asks(text, labelled[job.reference]) for text in listed(job)] for job in jobs]
    return sum(map(sum, right)) / sum(map(len, right)), sum(sum(marks) < 3 for marks in right)


def report() -> None:
    for name, joiner in (("With line breaks", "\n"), ("Flattened", " ")):
        jobs = data.skillspan_jobs("dev", joiner)
        share, poor = measure(jobs, "dev")
        print(f"{name}: {share:.1%} right; {poor} of {len(jobs)} postings have under three right")
