"""Whether the ten best matches of résumés that nothing was tuned on are their work and level.

Results that have no label yet are printed pooled and shuffled, so that whoever labels them cannot
tell which method chose a job.
"""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from rank_bm25 import BM25Okapi

from bench.quality import data, released
from shortlist.server.catalogue.groups import group_key
from shortlist.server.matching.matcher import Matcher
from shortlist.server.postings.posting import Posting

LABELS = Path(__file__).with_name("labels") / "ranking.tsv"

POOLED = 20
"""How many of each method's results are labelled, though only the first ten are counted."""

Best = dict[str, dict[str, list[Posting]]]
"""The pooled results, by method and then résumé."""


def report(matcher: Matcher) -> None:
    resumes, jobs = data.resumes("held_out"), data.catalogue()
    texts = list(resumes.values())
    prepared = [matcher.embed_job(job) for job in jobs]
    embedded = [matcher.embed_resume(text, data.TODAY) for text in texts]
    bm25 = BM25Okapi([data.words(_text(job)) for job in jobs])
    scores = {
        "Match score": [[matcher.match(one, job).score for job in prepared] for one in embedded],
        "First release": released.score(texts, jobs)["scores"],
        "BM25": [bm25.get_scores(data.words(text)) for text in texts],
    }
    keys = [group_key(job) for job in jobs]
    best = {
        method: {name: _best(row, jobs, keys) for name, row in zip(resumes, rows, strict=True)}
        for method, rows in scores.items()
    }
    # A label holds for every posting of its job.
    key_of = {job.reference: key for job, key in zip(jobs, keys, strict=True)}
    by_key = {(name, key_of[job]): label for name, job, label in data.rows(LABELS)}
    labels = {
        (name, job): by_key[name, key]
        for name in resumes
        for job, key in key_of.items()
        if (name, key) in by_key
    }
    _print_unlabelled(best, labels)
    for method, tops in best.items():
        marks = [[labels.get((n, job.reference)) for job in top[:10]] for n, top in tops.items()]
        right = [ten.count("right") for ten in marks]
        level = mean(ten.count("level") for ten in marks)
        print(f"{method}: {mean(right):.1f} of ten {right}; {level:.1f} more at another level")
    pooled = Counter(name for (name, _), label in by_key.items() if label == "right")
    print("Right jobs in the pool:", ", ".join(f"{name} {pooled[name]}" for name in resumes))


def _best(scores: Sequence[float], jobs: list[Posting], keys: list[str]) -> list[Posting]:
    """Postings of one job count once, as they are one card. Ties fall in a seeded order."""
    order = random.Random(0).sample(range(len(jobs)), len(jobs))
    cards: dict[str, Posting] = {}
    for place in sorted(order, key=lambda place: -scores[place]):
        cards.setdefault(keys[place], jobs[place])
    return list(cards.values())[:POOLED]


def _print_unlabelled(best: Best, labels: dict[tuple[str, str], str]) -> None:
    for name in next(iter(best.values())):
        pool = {job.reference: job for tops in best.values() for job in tops[name]}
        missing = sorted(reference for reference in pool if (name, reference) not in labels)
        for reference in random.Random(0).sample(missing, len(missing)):
            print(f"Unlabelled, and counted as wrong: {name} {reference} {pool[reference].title}")


def _text(job: Posting) -> str:
    return f"{job.title} {job.description} {job.qualifications} {job.preferred}"
