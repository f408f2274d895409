"""Whether blockers and met marks are right, on pairs of résumé and job drawn for measuring.

The pairs were drawn, and their blockers labelled, without looking at any score. Each job stands
with the two résumés nearest to it by BM25 (`near`), and with two others at random (`far`).
"""

from collections import Counter
from functools import cache
from pathlib import Path

from bench.quality import data
from shortlist.server.matching.matcher import Match, Matcher

LABELS = Path(__file__).with_name("labels")


def report(matcher: Matcher) -> None:
    texts = data.resumes("tuning")
    postings = {job.reference: job for job in data.nyc_jobs() + data.skillspan_jobs("dev")}
    resume_of = cache(lambda name: matcher.embed_resume(texts[name], data.TODAY))
    job_of = cache(lambda reference: matcher.embed_job(postings[reference]))

    @cache
    def match(name: str, reference: str) -> Match:
        return matcher.match(resume_of(name), job_of(reference))

    counts, distances = Counter[tuple[str, str]](), {}

    def count(name: str, reference: str, what: str, is_right: bool) -> None:
        source = "NYC" if reference.isdigit() else "SkillSpan"
        for group in ("all", source, distances[name, reference]):
            counts[group, what] += 1
            counts[group, f"{what} right"] += is_right

    for name, reference, distance, label in data.rows(LABELS / "blockers.tsv"):
        distances[name, reference] = distance
        real = [set(either.split("/")) for either in label.split() if either != "none"]
        shown = {blocker["kind"] for blocker in match(name, reference).blockers}
        for kind in shown:
            count(name, reference, "blockers shown", any(kind in either for either in real))
        for either in real:
            count(name, reference, "real blockers", bool(either & shown))
    for name, reference, fingerprint, label in data.rows(LABELS / "marks.tsv"):
        for mark in match(name, reference).breakdown["requirements"]:
            if data.fingerprint(mark["text"]) == fingerprint:
                is_right = mark["met"] == (label == "1")
                count(name, reference, "marks", is_right)
                count(name, reference, "met" if mark["met"] else "not met", is_right)

    print(f"Right (or found), of {len(distances)} pairs")
    for what in ("blockers shown", "real blockers", "marks", "met", "not met"):
        shares = (
            f"{group} {counts[group, f'{what} right']}/{counts[group, what]}"
            for group in ("all", "NYC", "SkillSpan", "near", "far")
        )
        share = counts["all", f"{what} right"] / counts["all", what]
        print(f"  {what:15}{share:6.1%}  {', '.join(shares)}")
