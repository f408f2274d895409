"""Ranking Avature's job titles by the whole-number score. Fit nothing to them."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

import numpy as np
from rank_bm25 import BM25Okapi

from bench.quality import data
from shortlist.server.matching.matcher import Matcher
from shortlist.server.postings.posting import Posting


def report(matcher: Matcher) -> None:
    """Each query title stands for a résumé, and each other title for a job."""
    queries, titles = dict(_rows("queries.tsv")), dict(_rows("corpus_documents.tsv"))
    relevant = defaultdict(set)
    for query, _, title, _ in _rows("annotations.tsv"):
        relevant[query].add(title)

    jobs = [matcher.embed_job(Posting(title=title)) for title in titles.values()]
    bm25 = BM25Okapi([data.words(title) for title in titles.values()])
    ours, theirs = [], []
    for query, text in queries.items():
        labels = [title in relevant[query] for title in titles]
        resume = matcher.embed_resume(text)
        ours.append(average_precision([matcher.match(resume, job).score for job in jobs], labels))
        theirs.append(average_precision(bm25.get_scores(data.words(text)), labels))
    print(f"Mean average precision, {len(queries)} queries over {len(titles)} titles")
    print(f"Match score {mean(ours):.3f}, BM25 {mean(theirs):.3f}")


def average_precision(scores: Sequence[float], relevant: Sequence[bool]) -> float:
    """Ties fall in a seeded random order, since the file's own order may favour one side."""
    tiebreak = np.random.default_rng(0).random(len(scores))
    ranks = np.flatnonzero(np.array(relevant)[np.lexsort((tiebreak, -np.array(scores)))]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def _rows(name: str) -> list[list[str]]:
    with (data.JOB_TITLES / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
