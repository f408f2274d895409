"""The weights that say whether a line of a résumé meets a requirement."""

import json
from functools import cache
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from bench.quality import data
from shortlist.server.matching import evidence, prepared
from shortlist.server.matching.matcher import Matcher, work_likeness
from shortlist.server.matching.model import Model

LABELS = Path(__file__).with_name("labels") / "marks.tsv"


def fit_and_save(model: Model) -> None:
    matcher = Matcher(model)
    texts = data.resumes("tuning") | data.resumes(".")
    postings = {job.reference: job for job in data.catalogue() + data.skillspan_jobs("train")}
    resume_of = cache(lambda name: matcher.embed_resume(texts[name], data.TODAY))
    job_of = cache(lambda reference: prepared.read(matcher.embed_job(postings[reference])))
    signs, met = [], []
    for name, reference, fingerprint, label in data.rows(LABELS):
        resume, job = resume_of(name), job_of(reference)
        cosines = job.vectors @ resume.vectors.T
        same_work = float(work_likeness(resume, job, cosines)[0])
        for asked, row in zip(job.requirements, cosines, strict=True):
            if data.fingerprint(asked.text) == fingerprint:
                signs.append(evidence.nearest(asked.text, row, same_work, resume).signs)
                met.append(label == "1")
    fitted = LogisticRegression(C=100, fit_intercept=False, class_weight="balanced", max_iter=500)
    fitted.fit([list(row.values()) for row in signs], met)
    weights = dict(zip(signs[0], fitted.coef_[0].round(2).tolist(), strict=True))
    evidence.WEIGHTS.write_text(json.dumps(weights, indent=2, ensure_ascii=False) + "\n", "utf-8")
