"""Whether the first stage's candidates hold the twenty best scores, and how long it takes."""

import time
from itertools import cycle
from statistics import mean

from bench.quality import data
from shortlist.server.matching import prepared
from shortlist.server.matching.index import JobIndex
from shortlist.server.matching.matcher import Matcher

LARGE = 50_000


def report(matcher: Matcher) -> None:
    jobs = {job.reference: matcher.embed_job(job) for job in data.catalogue()}
    index = JobIndex()
    for reference, job in jobs.items():
        index.add(reference, prepared.summary(job))
    held: dict[int, list[int]] = {50: [], 100: [], 400: []}
    for text in data.resumes("held_out").values():
        resume = matcher.embed_resume(text, data.TODAY)
        scores = {reference: matcher.match(resume, job).score for reference, job in jobs.items()}
        twentieth = sorted(scores.values())[-20]
        for count, found in held.items():
            good = sum(scores[job] >= twentieth for job in index.candidates(resume, count))
            found.append(min(good, 20))
    for count, found in held.items():
        print(f"{count} of {len(jobs)} hold {mean(found):.1f} of the top 20, at least {min(found)}")

    for number, job in zip(range(len(jobs), LARGE), cycle(jobs.values()), strict=False):
        index.add(f"copy {number}", prepared.summary(job))
    start = time.process_time()
    index.candidates(resume, 400)
    print(f"Choosing among {len(index):,}: {time.process_time() - start:.2f} s of processor time")
