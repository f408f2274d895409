"""How well the match score ranks. Run `python -m bench.quality`.

Both measures go through the product's own `Matcher` and rank by its whole-number score.
They are for evaluation: fit nothing to the job titles.
"""

import csv
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

import numpy as np
from rank_bm25 import BM25Okapi
from tqdm import tqdm

from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import load_model
from shortlist.server.postings.posting import Posting, Skipped
from shortlist.server.postings.reading import read_postings

CHECKOUT = Path(__file__).resolve().parents[1]
NYC_JOBS = CHECKOUT.parent / "shared/data/nyc-jobs.csv.gz"
JOB_TITLES = CHECKOUT.parent / "shared/data/job-titles"

FIELDS = {
    "accountant": r"accountant|auditor",
    "attorney": r"attorney|counsel\b",
    "civil_engineer": r"civil engineer|resident engineer",
    "communications": r"communications|\bpress\b|social media",
    "electrician": r"electrician",
    "human_resources": r"human resources|\bhr\b|recruit",
    "nurse": r"\bnurse\b",
    "procurement": r"procurement|purchasing",
    "social_worker": r"social worker|case manager|caseworker",
    "software_developer": r"developer|software",
}
"""A job is in a résumé's field if its title matches."""


def nyc_jobs() -> list[Posting]:
    rows = (row for row in read_postings(NYC_JOBS) if not isinstance(row, Skipped))
    return list({posting.reference: posting for _, posting in rows}.values())


def field_scores(matcher: Matcher, jobs_a_field: int) -> dict[str, dict[str, list[int]]]:
    """Scores by the résumé's field, then the jobs' field, for a seeded sample of NYC's jobs."""
    postings, sampler = nyc_jobs(), random.Random(0)
    jobs = {}
    for field, pattern in FIELDS.items():
        found = [p for p in postings if re.search(pattern, p.title, re.IGNORECASE)]
        sample = sampler.sample(found, min(jobs_a_field, len(found)))
        jobs[field] = [matcher.embed_job(posting) for posting in sample]
    scores = {}
    for field in FIELDS:
        resume = matcher.embed_resume(_resume(field))
        scores[field] = {f: [matcher.match(resume, job).score for job in jobs[f]] for f in FIELDS}
    return scores


def average_precision(scores: Sequence[float], relevant: Sequence[bool]) -> float:
    """Ties fall in a seeded random order, since the file's own order may favour one side."""
    tiebreak = np.random.default_rng(0).random(len(scores))
    ranks = np.flatnonzero(np.array(relevant)[np.lexsort((tiebreak, -np.array(scores)))]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def report_titles(matcher: Matcher) -> None:
    """Each query title stands for a résumé, and each other title for a job."""
    queries, titles = dict(_rows("queries.tsv")), dict(_rows("corpus_documents.tsv"))
    relevant = defaultdict(set)
    for query, _, title, _ in _rows("annotations.tsv"):
        relevant[query].add(title)

    jobs = [matcher.embed_job(Posting(title=title)) for title in titles.values()]
    bm25 = BM25Okapi([_words(title) for title in titles.values()])
    ours, theirs = [], []
    for query, text in tqdm(queries.items(), unit="query", leave=False):
        labels = [title in relevant[query] for title in titles]
        resume = matcher.embed_resume(text)
        ours.append(average_precision([matcher.match(resume, job).score for job in jobs], labels))
        theirs.append(average_precision(bm25.get_scores(_words(text)), labels))
    print(f"Mean average precision, {len(queries)} queries over {len(titles)} titles")
    print(f"  match score {mean(ours):.3f}, BM25 {mean(theirs):.3f}")


def report_fields(matcher: Matcher) -> None:
    print("Mean score on NYC's jobs: own field (jobs), highest other field, all other fields")
    unrelated = []
    for field, scores in field_scores(matcher, jobs_a_field=sys.maxsize).items():
        own = scores.pop(field)
        rival = max(scores, key=lambda other: mean(scores[other]))
        others = [score for found in scores.values() for score in found]
        unrelated += others
        print(
            f"  {field:19} {mean(own):3.0f} ({len(own):2})"
            f"  {mean(scores[rival]):3.0f} {rival:19} {mean(others):3.0f}"
        )
    print(f"  {mean(score < 30 for score in unrelated):.0%} of scores across fields are under 30")


def report_cost(matcher: Matcher) -> None:
    postings, sampler = nyc_jobs(), random.Random(0)
    start = time.process_time()
    resume = matcher.embed_resume(_resume("nurse"))
    print(f"Processor time: a one-page résumé {time.process_time() - start:.2f} s")
    cold, cached = [], []
    for _ in range(5):
        start = time.process_time()
        jobs = [matcher.embed_job(posting) for posting in sampler.sample(postings, 20)]
        embedded = time.process_time()
        for job in jobs:
            matcher.match(resume, job)
        cold.append(time.process_time() - start)
        cached.append(time.process_time() - embedded)
    print(f"  20 jobs, median of 5 pages: cold {median(cold):.2f} s, cached {median(cached):.2f} s")


def _resume(field: str) -> str:
    return (CHECKOUT / f"tests/resumes/{field}.txt").read_text("utf-8")


def _rows(name: str) -> list[list[str]]:
    with (JOB_TITLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def main() -> None:
    for path in (JOB_TITLES, NYC_JOBS):
        if not path.exists():
            sys.exit(f"{path} is missing. docs/scores.md says where the data comes from.")
    matcher = Matcher(load_model())
    report_titles(matcher)
    report_fields(matcher)
    report_cost(matcher)


if __name__ == "__main__":
    main()
