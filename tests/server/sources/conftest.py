import time
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import select

from shortlist.server.catalogue import changes, jobs
from shortlist.server.sources import refreshing, registry, rerouting, schedule, searches
from shortlist.server.sources.addresses import read_typed
from shortlist.server.sources.fetching import Limits, Network
from shortlist.server.storage import tables
from shortlist.server.work import leases
from shortlist.server.work.worker import Worker, perform
from tests.boards import Job, StandIn
from tests.server import stored
from tests.services import KEYS, Services


class Catalogue:
    """Follows and refreshes sources in this process, as a worker would."""

    def __init__(self, database):
        self.database = database
        self.network = Network(Limits(gap=0))

    def limit(self, **limits):
        self.network = replace(self.network, limits=replace(self.network.limits, **limits))

    def add(self, address, name="Acme", **options):
        with self.database.write() as connection:
            number = registry.add_draft(connection, address=read_typed(address))
            registry.confirm(connection, registry.by_number(connection, number), name, options)

    def add_search(self, service, wanted, name="Acme"):
        with self.database.write() as connection:
            searches.set_keys(connection, service, KEYS.get(service, {}))
            [number] = searches.follow(connection, [searches.Search(service, wanted)])
            registry.change(connection, number, name=name)

    def follow(self, address, name="Acme", **options):
        self.add(address, name, **options)
        return self.refresh(name)

    def refresh(self, name="Acme"):
        lease = leases.take(self.database, registry.TASK, str(self.source(name).number))
        perform(refreshing.task_kind(self.network, even_if_not_due=True), lease)
        return self.source(name)

    def work(self):
        worker = Worker(self.database, "sources", [refreshing.task_kind(self.network)])
        with closing(worker.queue):
            worker.drain()

    def source(self, name="Acme"):
        with self.database.read() as connection:
            return registry.by_name(connection, name)

    def due_in(self, name="Acme"):
        return pytest.approx(self.source(name).due - time.time(), abs=30)

    def is_on_schedule(self, name="Acme", every=6 * 3600):
        source = self.source(name)
        return source.due == pytest.approx(schedule.next_refresh(source.number, every), abs=30)

    def ids(self, *conditions):
        """Of the listed jobs, by their titles."""
        listed = select(*tables.jobs.c["title", "id"]).where(jobs.LISTED, *conditions)
        with self.database.read() as connection:
            return dict(connection.execute(listed).all())

    def open(self):
        return set(self.ids(~tables.jobs.c.withdrawn))

    def posting(self, title):
        with self.database.read() as connection:
            return stored.posting(connection, self.ids()[title])

    def edition(self):
        with self.database.read() as connection:
            return changes.latest(connection)


@pytest.fixture
def catalogue(database):
    return Catalogue(database)


@pytest.fixture
def stand_in():
    with StandIn([Job(101, "Baker"), Job(102, "Nurse"), Job(103, "Welder")]) as stand_in:
        yield stand_in


@pytest.fixture
def services(catalogue, monkeypatch):
    """It answers in the place of every other machine."""
    with Services([Job(101, "Baker"), Job(102, "Nurse"), Job(103, "Welder")]) as services:
        monkeypatch.setenv(rerouting.VARIABLE, services.url)
        catalogue.network = rerouting.network(catalogue.network.limits)
        yield services


@pytest.fixture
def clock(monkeypatch):
    """The wall clock, which a test can move."""

    class Clock:
        ahead = 0

        def advance(self, seconds):
            self.ahead += seconds

    clock, real = Clock(), time.time
    monkeypatch.setattr(time, "time", lambda: real() + clock.ahead)
    return clock
