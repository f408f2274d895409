import numpy as np
import pytest

from shortlist.server.ranking.order import CANDIDATES, ENTRY, MAX_CANDIDATES, arrange

JOBS = 2500


@pytest.fixture
def truth():
    """Every job scored, with estimates that are several points out."""
    random = np.random.default_rng(1)
    entries = np.zeros(JOBS, ENTRY)
    entries["prepared"] = entries["scored"] = True
    entries["score"] = random.integers(0, 90, JOBS)
    entries["estimate"] = entries["score"] + random.normal(0, 3, JOBS)
    entries["blocked"] = random.random(JOBS) < 0.6
    return entries


def unscored(truth):
    entries = truth.copy()
    entries["scored"] = entries["blocked"] = entries["score"] = 0
    return entries


def settle(entries, truth, closed, **options):
    while not (order := arrange(entries, closed, **options)).is_settled:
        entries[order.missing] = truth[order.missing]
    return order.places


@pytest.mark.parametrize("no_blockers", [False, True])
@pytest.mark.parametrize("by_match", [False, True])
def test_pages_settled_one_by_one_hold_every_job_once_whatever_else_was_scored(
    truth, by_match, no_blockers
):
    closed = np.arange(JOBS) >= 2000
    options = {"by_match": by_match, "no_blockers": no_blockers}
    pages = [
        settle(unscored(truth), truth, closed, depth=depth, **options)[depth - 20 : depth]
        for depth in range(20, JOBS + 1, 20)
    ]
    listed = np.concatenate(pages)
    assert list(listed) == list(arrange(truth, closed, depth=JOBS, **options).places)
    assert sorted(listed) == list(np.flatnonzero(~(truth["blocked"] & no_blockers)))
    assert list(closed[listed]) == sorted(closed[listed])


def test_only_the_candidates_are_scored_yet_scores_fall_from_page_to_page(truth):
    entries, closed = unscored(truth), np.zeros(JOBS, bool)
    options = {"by_match": True, "no_blockers": False}
    settle(entries, truth, closed, depth=20, **options)
    assert entries["scored"].sum() == CANDIDATES
    scores = truth["score"][settle(entries, truth, closed, depth=JOBS, **options)].astype(int)
    assert entries["scored"].sum() == MAX_CANDIDATES
    assert np.diff(scores[:1000]).max() <= 3
