"""The whole app in this process, on the sample postings, with a worker that runs when told."""

import time
from contextlib import ExitStack, closing
from functools import cache

import pytest
from starlette.testclient import TestClient

from shortlist.server.app import create_app
from shortlist.server.assets import Assets
from shortlist.server.catalogue import jobs
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.matching.model import load_model
from shortlist.server.postings.samples import sample_postings
from shortlist.server.scoring import preparer, tasks
from shortlist.server.settings import Settings
from shortlist.server.site import Site
from shortlist.server.visitors.profiles import Visitor


@pytest.fixture(scope="session")
def assets():
    return Assets.load()


@pytest.fixture(scope="session")
def model():
    """The real one, but it embeds each text only once in a run."""
    model = load_model()
    model._embed_one = cache(model._embed_one)
    return model


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture
def request_clock():
    return time.perf_counter


@pytest.fixture
def site(database, settings, request_clock):
    import_postings(database, enumerate(sample_postings(), 1), sample=True)
    with closing(Site(database, settings, clock=request_clock)) as site:
        yield site


@pytest.fixture
def app(site, assets):
    return create_app(site, assets)


@pytest.fixture
def new_client(app):
    """Gives another visitor, with a cookie jar of their own."""
    with ExitStack() as clients:
        yield lambda: clients.enter_context(closing(TestClient(app, "http://127.0.0.1")))


@pytest.fixture
def client(new_client):
    return new_client()


@pytest.fixture(scope="session")
def prepare_once(model):
    return cache(lambda posting, prepare=preparer.prepare_jobs: prepare(model, [posting])[0])


@pytest.fixture
def worker(database, model, prepare_once, monkeypatch):
    """It prepares each posting only once in a run."""
    monkeypatch.setattr(preparer, "prepare_jobs", lambda _, each: list(map(prepare_once, each)))
    worker = preparer.Preparer(database, lambda: model).worker()
    with closing(worker.queue):
        yield worker


def run_next_task(worker):
    worker.queue.huey.execute(worker.queue.huey.dequeue())


def settler(database, worker):
    """Gives a function that makes one job's score ready for those who have no profile."""

    def settle(job):
        with database.read() as connection:
            numbers = [jobs.job(connection, job)["number"]]
        worker.queue.huey.flush()
        tasks.ask_for_jobs(worker.queue, numbers, "", 1)
        run_next_task(worker)

    tasks.ask_for_person(worker.queue, Visitor(""), "")
    run_next_task(worker)
    return settle


@pytest.fixture
def run_task(worker):
    return lambda: run_next_task(worker)


@pytest.fixture
def settle(site, worker):
    return settler(site.database, worker)
