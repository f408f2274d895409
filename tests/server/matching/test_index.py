import pytest

from shortlist.server.matching import prepared
from shortlist.server.matching.index import JobIndex
from shortlist.server.postings.samples import sample_postings


@pytest.fixture(scope="module")
def jobs(matcher):
    return {job.title: matcher.embed_job(job) for job in sample_postings()}


@pytest.fixture
def index(jobs):
    index = JobIndex()
    for title, job in jobs.items():
        index.add(title, prepared.summary(job))
    return index


@pytest.fixture(scope="module")
def nurse(matcher, resumes):
    return matcher.embed_resume(resumes["nurse"])


def test_the_candidates_hold_the_best_scores(matcher, jobs, index, nurse):
    best = sorted(jobs, key=lambda title: -matcher.match(nurse, jobs[title]).score)[:8]
    assert set(best) <= set(index.candidates(nurse, 16))


def test_candidates_may_be_drawn_from_some_jobs_only(index, nurse):
    among = ["Plumber", "Not indexed", "School Nurse"]
    assert index.candidates(nurse, 5, among) == ["School Nurse", "Plumber"]
    assert index.candidates(nurse, 5, []) == JobIndex().candidates(nurse, 5) == []


def test_removing_a_job_leaves_the_others_as_they_were(index, nurse):
    before = index.candidates(nurse, len(index))
    for title in (before[0], "Groundskeeper", "Never there"):
        index.remove(title)
    assert index.candidates(nurse, 200) == [t for t in before[1:] if t != "Groundskeeper"]


def test_adding_a_job_again_replaces_it(jobs, index):
    index.add("Plumber", prepared.summary(jobs["School Nurse"]))
    assert len(index) == len(jobs)
    assert index.summary("Plumber") == index.summary("School Nurse")


def test_a_role_is_nearest_to_jobs_that_go_by_other_names(matcher, index):
    titles = list(index)
    nearest = titles[index.likeness(matcher.embed_role("lawyer"), titles).argmax()]
    assert nearest in ("Litigation Associate", "Employment Attorney", "Corporate Counsel")


def test_a_job_is_nearer_to_its_own_trade_than_to_another(index):
    near, far = index.likeness(index.summary("School Nurse"), ["Public Health Nurse", "Plumber"])
    assert near > 0.32 > 0.1 > far


def test_a_summary_is_about_a_kilobyte(jobs):
    assert all(len(prepared.summary(job)) <= 1024 for job in jobs.values())
