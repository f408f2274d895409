"""The whole app in this process, on the sample postings, with a worker that runs when told."""

import time
from contextlib import ExitStack, closing
from functools import cache

import pytest
from starlette.testclient import TestClient

from shortlist.server.app import create_app
from shortlist.server.assets import Assets
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.matching.model import load_model
from shortlist.server.postings.samples import sample_postings
from shortlist.server.scoring.scorer import Scorer
from shortlist.server.scoring.worker import Worker
from shortlist.server.settings import Settings
from shortlist.server.site import Site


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


@pytest.fixture
def scorer(database, model):
    return Scorer(database, lambda: model)


@pytest.fixture
def worker(database, scorer):
    return Worker(database, scorer)
