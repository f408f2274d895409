"""Ten fictional résumés against real postings, through `bench.quality`'s rule for a field."""

from statistics import mean

import pytest

from bench.quality import FIELDS, NYC_JOBS, field_scores


@pytest.fixture(scope="module")
def scores(matcher):
    if not NYC_JOBS.exists():
        pytest.skip("../shared/data/nyc-jobs.csv.gz is absent")
    return field_scores(matcher, jobs_a_field=8)


@pytest.mark.parametrize("field", FIELDS)
def test_a_resume_scores_its_own_fields_jobs_highest(scores, field):
    means = {other: mean(found) for other, found in scores[field].items()}
    own = means.pop(field)
    assert own > max(means.values()) + 10


def test_a_nurse_scores_every_nurse_job_far_above_every_engineering_job(scores):
    assert min(scores["nurse"]["nurse"]) > max(scores["nurse"]["civil_engineer"]) + 30


def test_work_in_other_fields_scores_low(scores):
    others = [s for a in FIELDS for b in FIELDS if a != b for s in scores[a][b]]
    assert mean(score < 30 for score in others) > 0.9
