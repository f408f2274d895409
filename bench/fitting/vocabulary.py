"""How common each word is in postings, and the average vectors of their sentences and titles."""

import math
import random
from collections import Counter

import numpy as np

from bench.quality import data
from shortlist.server.matching.classifier import Classifier
from shortlist.server.matching.model import Model
from shortlist.server.matching.prepared import role_of
from shortlist.server.matching.requirements import ASKS
from shortlist.server.matching.terms import spelled_out, terms
from shortlist.server.matching.vocabulary import RAREST, STATISTICS
from shortlist.server.postings.samples import sample_postings


def fit_and_save(classifier: Classifier, model: Model) -> None:
    nyc = [job for job in data.nyc_jobs() if data.is_for_tuning(job)]
    samples = sample_postings()
    shares = {0.55: nyc, 0.25: data.skillspan_jobs("train"), 0.2: samples}
    frequency, sentences, chooser = Counter[str](), [], random.Random(0)
    for share, jobs in shares.items():
        asked = [
            [spelled_out(f.sentence.text) for f in classifier.classify(job) if f.asks >= ASKS]
            for job in jobs
        ]
        for texts in asked:
            frequency.update(dict.fromkeys(terms(" ".join(texts)), share / len(jobs)))
        distinct = sorted({text[:200] for texts in asked for text in texts})
        sentences += chooser.sample(distinct, round(1500 * share))
    weights = {term: math.log(1 + 1 / share) for term, share in sorted(frequency.items())}
    common = {term: weight for term, weight in weights.items() if weight < RAREST}
    titles = [role_of(job.title) for job in chooser.sample(nyc, 200) + samples]
    np.savez_compressed(
        STATISTICS,
        terms=np.array(list(common)),
        weights=np.array(list(common.values()), np.float16),
        average_sentence=model.embed(sentences).mean(axis=0),
        average_title=model.embed(titles).mean(axis=0),
    )
