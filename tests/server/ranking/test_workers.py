import time

import pytest
from sqlalchemy import select, update

from shortlist.server.matching.model import ModelUnavailable
from shortlist.server.ranking import results, store
from shortlist.server.scoring.scorer import Scorer
from shortlist.server.scoring.store import MAX_ATTEMPTS
from shortlist.server.scoring.worker import Worker
from shortlist.server.storage import tables
from tests.server.calls import scores


class Killed(BaseException):
    pass


@pytest.fixture
def prepared(scorer, monkeypatch):
    """The postings embedded so far. Each of `before` is called once, at the count that keys it."""

    class Prepared(list):
        def __init__(self):
            self.before = {}

    found, embed = Prepared(), scorer.prepare().embed_job

    def recording(posting):
        found.before.pop(len(found), lambda: None)()
        found.append(posting)
        return embed(posting)

    monkeypatch.setattr(scorer.prepare(), "embed_job", recording)
    return found


def kill():
    raise Killed


def let_time_pass(database):
    with database.write() as connection:
        connection.execute(update(tables.ranking_requests).values(due=time.time() - 1))
        connection.execute(update(tables.preparations).values(lease=time.time() - 1))


def test_real_jobs_are_prepared_in_the_background_but_samples_are_not(site, worker, load, prepared):
    worker.work()
    assert prepared == []
    load()
    worker.check_leases(site.queue)
    assert site.queue.huey.pending_count() == 1
    worker.work()
    assert len(prepared) == 100
    site.queue.huey.flush()
    worker.check_leases(site.queue)
    assert site.queue.huey.pending_count() == 0


def test_a_score_goes_before_background_work(nurse, worker, load, prepared):
    load()
    job = nurse.get("/api/search?q=electrician").json()["jobs"][0]
    prepared.before[2] = lambda: scores(nurse, job["id"])
    worker.work()
    assert prepared[3].title == job["title"]


def test_a_waiting_persons_likeliest_jobs_are_prepared_first_and_progress_is_shown(
    nurse, database, worker, load, prepared
):
    load()
    seen = []
    prepared.before[2] = lambda: nurse.get("/api/search")
    prepared.before[10] = lambda: let_time_pass(database)
    prepared.before[11] = lambda: seen.append(nurse.get("/api/search").json())
    worker.work()
    assert "Nurse" in prepared[3].title
    [meanwhile] = seen
    still_open = nurse.get("/api/search?open=1").json()["total"]
    assert (meanwhile["ranked"], meanwhile["preparing"]) == (
        False,
        {"done": 11, "total": still_open},
    )
    final = nurse.get("/api/search").json()
    assert (final["ranked"], final["preparing"]) == (True, None)


def test_a_short_search_does_not_wait_for_someone_elses_whole_catalogue(
    nurse, new_client, worker, prepared
):
    other, seen = new_client(), []
    other.get("/api/search?q=electrician&sort=match")
    nurse.get("/api/search")
    prepared.before[30] = lambda: seen.append(other.get("/api/search?q=electrician&sort=match"))
    worker.drain()
    assert seen[0].json()["ranked"]


def test_a_killed_worker_loses_nothing(nurse, site, database, scorer, worker, load, prepared):
    load()
    nurse.get("/api/search")
    prepared.before[10] = kill
    with pytest.raises(Killed):
        worker.work()
    let_time_pass(database)
    assert store.lease(database, "also killed")
    let_time_pass(database)
    Worker(database, scorer).work()
    assert nurse.get("/api/search").json()["ranked"]
    assert len(prepared) == 100


def test_a_posting_that_keeps_killing_workers_is_passed_over(
    nurse, database, scorer, load, prepared, ranked
):
    load()
    for _ in range(MAX_ATTEMPTS):
        prepared.before[0] = kill
        with pytest.raises(Killed):
            Worker(database, scorer).work()
        let_time_pass(database)
    assert ranked(nurse)["total"] == 100
    with database.read() as connection:
        [fatal] = connection.scalars(select(tables.preparations.c.job))
    assert fatal not in [posting.reference for posting in prepared]


def test_a_ranking_that_keeps_killing_workers_fails(nurse, database, worker):
    nurse.get("/api/search")
    for _ in range(MAX_ATTEMPTS):
        assert store.lease(database, "doomed")
        let_time_pass(database)
    worker.drain()
    assert nurse.get("/api/search").json()["ranking_failed"]


def test_without_a_model_the_order_is_by_words_until_it_is_tried_again(
    nurse, database, ranked, monkeypatch
):
    def load():
        raise ModelUnavailable("The file is missing.")

    nurse.get("/api/search")
    Worker(database, Scorer(database, load)).work()
    reply = nurse.get("/api/search").json()
    assert (reply["ranked"], reply["ranking_failed"]) == (True, True)
    assert "Nurse" in reply["jobs"][0]["title"]
    monkeypatch.setattr(results, "RETRY_FAILED_AFTER", 0)
    assert not ranked(nurse)["ranking_failed"]


def test_a_visitor_can_have_only_so_many_lists_waiting(nurse, database):
    for days in range(1, 2 * store.REQUESTS_PER_VISITOR):
        nurse.get(f"/api/search?days={days + 10}")
    with database.read() as connection:
        waiting = connection.execute(select(tables.ranking_requests)).all()
    assert len(waiting) == store.REQUESTS_PER_VISITOR
