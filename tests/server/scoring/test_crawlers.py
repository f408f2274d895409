"""Requests without a cookie: a person's first, or one of a crawler's many."""

from urllib.robotparser import RobotFileParser

import pytest
from sqlalchemy import func, select

from shortlist.server import delivery
from shortlist.server.scoring import store
from shortlist.server.settings import Settings
from shortlist.server.storage import tables
from shortlist.server.telemetry import experiments
from tests.server.calls import A, scores, send, vote

JOBS = [f"sample-{n:03}" for n in range(1, 101)]


@pytest.fixture
def settings():
    return Settings(rate=1e6)


@pytest.fixture
def crawl(new_client):
    crawler = new_client()

    def fetch(jobs):
        for job in jobs:
            crawler.cookies.clear()
            assert crawler.get(f"/jobs/{job}").status_code == 200

    return fetch


def next_scored(database, count):
    """The jobs that workers would take next."""
    taken = []
    while len(taken) < count and (held := store.lease(database, "worker")):
        taken += held.attempts
    return set(taken)


def first_results(client):
    return [job["id"] for job in client.get("/api/search").json()["jobs"]]


def rows_in(database, table):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_a_first_page_starts_its_scores_ahead_of_a_crawlers(crawl, client, new_client, database):
    shown = first_results(new_client())
    crawl([job for job in JOBS[:40] if job not in shown] + shown[:5] + JOBS[50:60])
    client.get("/")
    assert next_scored(database, 20) == set(shown)


def test_a_poll_keeps_a_newcomers_scores_ahead_of_a_crawl_that_goes_on(
    crawl, client, new_client, database
):
    shown = first_results(new_client())
    others = [job for job in JOBS if job not in shown]
    client.get("/")
    crawl(others[:10])
    scores(client, *shown)
    crawl(others[10:20])
    assert next_scored(database, 21) >= set(shown)


def test_a_shared_score_does_not_wait_at_the_end_of_anothers_queue(client, new_client, database):
    greedy = new_client()
    for each in (greedy, client):
        each.get("/api/me")
    scores(greedy, *JOBS)
    scores(client, JOBS[-1])
    assert JOBS[-1] in next_scored(database, 4)


def test_a_crawler_cannot_fill_the_backlog(crawl, client, database, monkeypatch):
    monkeypatch.setattr(store, "MAX_DEFERRED", 3, raising=False)
    crawl(JOBS[:10])
    assert rows_in(database, tables.scores) == 4
    client.get("/api/me")
    scores(client, JOBS[0])
    assert next_scored(database, 100) == {JOBS[0], *JOBS[6:10]}


def test_asking_only_for_headers_starts_no_score(client, database):
    assert client.head("/").status_code == 200
    assert rows_in(database, tables.scores) == 0


def test_a_newcomer_joins_an_experiment_when_their_cookie_comes_back(crawl, client, site, database):
    experiments.start(database, "real", 50, delivery.SINGLE_CALLS)
    crawl(JOBS[:5])
    given = client.get("/api/session").json()["delivery"]
    site.recorder.save()
    assert rows_in(database, tables.participants) == 0

    send(client, vote(client, A, "yes"))
    site.recorder.save()
    [kept] = client.get("/api/me/export").json()["experiments"]
    assert (kept["visits"], kept["votes"]) == (1, 1)
    assert kept["on_trial"] == (given == delivery.SINGLE_CALLS)


def test_a_tab_from_before_an_experiment_takes_no_part(client, site, database):
    client.get("/")
    experiments.start(database, "real", 50, delivery.SINGLE_CALLS)
    send(client, vote(client, A, "yes"))
    site.recorder.save()
    assert rows_in(database, tables.participants) == 0


def test_robots_may_read_jobs_and_nothing_of_a_visitors(client):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    paths = ["/", f"/jobs/{A}", "/api/search", "/carousel", "/shortlist", "/profile", "/ops"]
    assert [path for path in paths if robots.can_fetch("*", path)] == paths[:2]
