"""Processor time, beside the first release's."""

import random
import time
from statistics import median

from bench.quality import data, released
from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import load_model

PAGES = 5


def report() -> None:
    matcher, sampler = Matcher(load_model()), random.Random(0)
    text = data.resumes(".")["nurse"]
    start = time.process_time()
    resume = matcher.embed_resume(text)
    print(f"A one-page résumé: {time.process_time() - start:.2f} s")
    cold, prepared, ratios = [], [], []
    for _ in range(PAGES):
        page = sampler.sample(data.nyc_jobs(), 20)
        start = time.process_time()
        jobs = [matcher.embed_job(posting) for posting in page]
        embedded = time.process_time()
        for job in jobs:
            matcher.match(resume, job)
        cold.append(time.process_time() - start)
        prepared.append(time.process_time() - embedded)
        ratios.append(cold[-1] / released.score([text], page)["seconds"])
    print(f"20 unprepared jobs, median of {PAGES} pages: {median(cold):.2f} s")
    print(
        f"That is {median(ratios):.2f} times the first release's time (at most {max(ratios):.2f})"
    )
    print(f"One prepared job: {median(prepared) / 20 * 1000:.1f} ms")
