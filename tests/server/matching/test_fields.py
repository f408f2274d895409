"""Fictional résumés against real postings. A job is in a field if its title says so."""

import random
import re
from statistics import mean

import pytest

from bench.quality import data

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

pytestmark = pytest.mark.skipif(
    not data.NYC_JOBS.exists(), reason="../shared/data/nyc-jobs.csv.gz is absent"
)


@pytest.fixture(scope="module")
def scores(matcher, resumes):
    """By the résumé's field, then the jobs'."""
    sampler, jobs = random.Random(0), {}
    for field, pattern in FIELDS.items():
        found = [job for job in data.nyc_jobs() if re.search(pattern, job.title, re.IGNORECASE)]
        jobs[field] = [matcher.embed_job(job) for job in sampler.sample(found, min(6, len(found)))]
    embedded = {field: matcher.embed_resume(resumes[field], data.TODAY) for field in FIELDS}
    return {
        own: {field: [matcher.match(resume, job).score for job in jobs[field]] for field in FIELDS}
        for own, resume in embedded.items()
    }


@pytest.mark.parametrize("field", FIELDS)
def test_a_resume_scores_its_own_fields_jobs_highest(scores, field):
    means = {other: mean(found) for other, found in scores[field].items()}
    own = means.pop(field)
    assert own > max(means.values()) + 10


def test_a_nurse_scores_every_nurse_job_far_above_every_engineering_job(scores):
    assert min(scores["nurse"]["nurse"]) > max(scores["nurse"]["civil_engineer"]) + 20


def test_work_in_other_fields_scores_low(scores):
    others = [s for a in FIELDS for b in FIELDS if a != b for s in scores[a][b]]
    assert mean(score < 30 for score in others) > 0.9


def test_a_graduate_is_not_sent_to_be_deputy_treasurer(match, resumes):
    treasurers = [job for job in data.nyc_jobs() if job.title == "Deputy Treasurer"]
    found = [match(resumes["economics_graduate"], job) for job in treasurers]
    assert found
    assert all(one.score < 30 and one.blockers for one in found)
