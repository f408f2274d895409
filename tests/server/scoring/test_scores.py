import asyncio
import time

import httpx
import pytest
from sqlalchemy import func, select, update

from shortlist.server.matching.model import ModelUnavailable
from shortlist.server.scoring import store
from shortlist.server.scoring.scorer import Scorer
from shortlist.server.scoring.worker import Worker
from shortlist.server.settings import Settings
from shortlist.server.storage import tables
from tests.server.calls import RESUMES, A, B, C, scores

PENDING = {"state": "pending"}
JOBS = [f"sample-{n:03}" for n in range(1, 101)]


def calls_of(monkeypatch, owner, method):
    calls, real = [], getattr(owner, method)
    monkeypatch.setattr(owner, method, lambda *args: calls.append(args) or real(*args))
    return calls


def expire_leases(database):
    with database.write() as connection:
        connection.execute(update(tables.scores).values(lease=time.time() - 1))


def with_resume(client, text):
    client.put("/api/profile", json={"resume": text})
    return client


def test_a_search_neither_waits_for_scores_nor_asks_again_for_those_that_exist(client, worker):
    job = client.get("/api/search?q=nurse").json()["jobs"][0]
    assert job["score"] is None
    assert scores(client, job["id"]) == {job["id"]: PENDING}
    worker.drain()
    ready = scores(client, job["id"])[job["id"]]
    assert ready["state"] == "ready"
    assert client.get("/api/search?q=nurse").json()["jobs"][0]["score"] == ready


def test_a_score_is_computed_once_however_many_ask(client, new_client, worker, scorer, monkeypatch):
    computed = calls_of(monkeypatch, scorer, "score")
    for asker in (client, client, new_client()):
        scores(asker, A, B, A)
    worker.drain()
    scores(client, A, B)
    worker.drain()
    assert sorted(job for _, job in computed) == [A, B]


def test_a_changed_resume_gets_new_scores_from_the_cached_job(client, worker, scorer, monkeypatch):
    embedded = calls_of(monkeypatch, scorer.prepare(), "embed_job")
    job = client.get("/api/search?q=registered+nurse").json()["jobs"][0]["id"]
    found = []
    for field in ("nurse", "civil_engineer"):
        with_resume(client, (RESUMES / f"{field}.txt").read_text())
        assert scores(client, job) == {job: PENDING}
        worker.drain()
        found.append(scores(client, job)[job]["score"])
    assert found[0] > found[1] + 30
    assert len(embedded) == 1


def test_an_unknown_job_fails_at_once_and_alone(client):
    found = scores(client, "nothing", "a\0", A)
    assert [score["state"] for score in found.values()] == ["failed", "failed", "pending"]


def test_without_a_model_scores_fail_and_can_be_retried(client, database, model, caplog):
    available = []

    def load():
        if not available:
            raise ModelUnavailable("The file is missing.")
        return model

    worker = Worker(database, Scorer(database, load))
    scores(client, A)
    worker.drain()
    assert scores(client, A) == {A: {"state": "failed"}}
    assert "The file is missing." in caplog.text
    available.append(True)
    assert client.post(f"/api/scores/retry?ids={A}").json()["scores"] == {A: PENDING}
    worker.drain()
    assert scores(client, A)[A]["state"] == "ready"


def test_a_model_that_will_not_load_is_tried_once_for_a_page_of_scores(client, database):
    tries = []

    def load():
        tries.append(1)
        raise ModelUnavailable("The hub is down.")

    scores(client, *JOBS[:20])
    Worker(database, Scorer(database, load)).drain()
    assert list(scores(client, *JOBS[:20]).values()) == [{"state": "failed"}] * 20
    assert len(tries) == 1


@pytest.mark.parametrize(("other_weights", "made_again"), [(False, 0), (True, 1)])
def test_scores_and_vectors_are_kept_only_for_the_weights_that_made_them(
    client, database, worker, model, monkeypatch, other_weights, made_again
):
    scores(client, A)
    worker.drain()
    if other_weights:
        monkeypatch.setattr(model, "fingerprint", "other", raising=False)
    restarted = Scorer(database, lambda: model)
    embedded = calls_of(monkeypatch, restarted.prepare(), "embed_job")
    assert (scores(client, A)[A] == PENDING) == other_weights
    Worker(database, restarted).drain()
    assert len(embedded) == made_again


def test_a_dead_workers_scores_are_queued_again_and_its_late_word_ignored(client, site, worker):
    scores(client, A)
    site.queue.huey.flush()
    dead = store.lease(site.database, "dead")
    worker.check_leases(site.queue)
    assert site.queue.huey.pending_count() == 0
    expire_leases(site.database)
    worker.check_leases(site.queue)
    assert site.queue.huey.pending_count() == 1
    worker.drain()
    with site.database.write() as connection:
        store.settle(connection, dead, {A: {"state": "failed"}})
    assert scores(client, A)[A]["state"] == "ready"


def test_a_slow_worker_keeps_its_lease(client, site, worker, scorer, monkeypatch):
    def slow_score(resume_key, job):
        expire_leases(site.database)
        worker.check_leases(site.queue)
        return {"state": "failed" if store.lease(site.database, "rival") else "ready", "score": 1}

    monkeypatch.setattr(scorer, "score", slow_score)
    scores(client, A)
    worker.drain()
    assert scores(client, A)[A]["state"] == "ready"


def test_a_score_that_keeps_killing_workers_fails(client, database, worker):
    scores(client, A)
    for _ in range(store.MAX_ATTEMPTS):
        assert store.lease(database, "doomed")
        expire_leases(database)
    worker.drain()
    assert scores(client, A) == {A: {"state": "failed"}}


def test_a_newcomer_does_not_wait_behind_a_greedy_visitor(new_client, database):
    scores(with_resume(new_client(), "Greedy"), *JOBS)
    store.lease(database, "worker")
    scores(with_resume(new_client(), "Modest"), JOBS[-1])
    leased = [list(store.lease(database, "worker").attempts) for _ in range(2)]
    assert [JOBS[-1]] in leased


def test_the_backlog_is_bounded_and_a_later_poll_starts_the_rest(
    new_client, database, worker, monkeypatch
):
    monkeypatch.setattr(store, "VISITOR_BACKLOG", 2)
    monkeypatch.setattr(store, "BACKLOG", 3)
    clients, backlog = [with_resume(new_client(), "Cook") for _ in range(3)], []
    for client in clients:
        assert list(scores(client, A, B, C).values()) == [PENDING] * 3
        with database.read() as connection:
            backlog.append(connection.scalar(select(func.count()).select_from(tables.scores)))
    assert backlog == [2, 3, 3]
    worker.drain()
    scores(clients[0], A, B, C)
    worker.drain()
    assert {score["state"] for score in scores(clients[0], A, B, C).values()} == {"ready"}


class TestHeldPolls:
    @pytest.fixture
    def poll(self, app, site):
        """Polls once, calling each step in turn while it is held. Gives its states and reply."""

        async def run(prefer, jobs, steps):
            transport = httpx.ASGITransport(app)
            async with httpx.AsyncClient(
                transport=transport, base_url="http://127.0.0.1"
            ) as client:
                url = "/api/scores?ids=" + ",".join(jobs)
                request = asyncio.create_task(client.get(url, headers={"Prefer": prefer}))
                for step in steps:
                    await asyncio.sleep(0.3)
                    assert not request.done()
                    assert site.held_polls.count == 1
                    step()
                reply = await asyncio.wait_for(request, 15)
            return [score["state"] for score in reply.json()["scores"].values()], reply

        return lambda prefer, jobs, *steps: asyncio.run(run(prefer, jobs, steps))

    @pytest.fixture
    def settle_one(self, client, database, monkeypatch):
        monkeypatch.setattr(store, "JOBS_PER_LEASE", 1)
        scores(client, A, B)

        def settle():
            held = store.lease(database, "worker")
            with database.write() as connection:
                outcome = {"state": "ready", "score": 50}
                store.settle(connection, held, dict.fromkeys(held.attempts, outcome))

        return settle

    def test_is_answered_when_the_last_score_settles(self, poll, settle_one, site):
        states, reply = poll("wait=25", [A, B], settle_one, settle_one)
        assert states == ["ready", "ready"]
        assert reply.headers["preference-applied"] == "wait=25"
        assert site.held_polls.count == 0

    def test_is_answered_at_its_time_with_what_there_is(self, poll, settle_one):
        assert poll("wait=2", [A, B], settle_one)[0] == ["ready", "pending"]

    def test_is_not_held_if_a_score_is_already_settled(self, poll, settle_one):
        settle_one()
        assert poll("wait=25", [A, B])[0] == ["ready", "pending"]

    def test_goes_on_being_held_if_it_resumes_another(self, poll, settle_one):
        settle_one()
        assert poll("wait=25, resume=24900", [A, B], settle_one)[0] == ["ready", "ready"]

    def test_is_answered_when_the_server_stops(self, poll, settle_one, site):
        assert poll("wait=25", [A], site.held_polls.release_all)[0] == ["pending"]

    @pytest.mark.parametrize("settings", [Settings(held_polls=0)])
    def test_is_not_held_by_a_busy_server(self, poll):
        assert "preference-applied" not in poll("wait=25", [A])[1].headers
