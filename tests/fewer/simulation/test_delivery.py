"""Any schedule of faults: no report lost, none counted twice, and the last choice wins."""

import os
from contextlib import closing
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from sqlalchemy import event, select

from fewer import Outbox
from fewer.outbox.batches import BatchSender
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.postings.samples import sample_postings
from shortlist.server.storage import tables
from shortlist.server.storage.database import Database
from shortlist.server.visitors import reports
from tests.fewer.simulation.world import FATES, JOBS, NO_SUCH_JOB, World

SCHEDULES = int(os.environ.get("SHORTLIST_SCHEDULES", 1000))
SEED = int(os.environ.get("SHORTLIST_SEED", 1))


def step(name, *arguments):
    return st.tuples(st.just(name), *arguments)


tabs = st.integers(0, 3)
jobs = st.sampled_from(JOBS)
choices = st.sampled_from(["yes", "no", "maybe", None])
uses = st.one_of(
    step("vote", tabs, jobs, choices),
    step("vote", tabs, st.sampled_from([*JOBS, NO_SUCH_JOB]), choices),
    step("mark_applied", tabs, jobs, st.booleans()),
    step("view", tabs, jobs, st.booleans()),
    step("navigate", tabs),
    step("open"),
    step("wait", st.sampled_from([0.1, 1, 5, 16, 45])),
)
faults = st.one_of(
    step("close", tabs),
    step("crash", tabs),
    step("freeze", tabs),
    step("suspend", tabs),
    step("notify", tabs, st.sampled_from(["hidden", "visible", "offline", "online"])),
    step("write_to_disk"),
    step("kill"),
    step("break_storage", st.sampled_from([(), ("get",), ("set",), ("remove",), ("keys",)])),
    step("break_storage", st.sampled_from([(), ("get", "set", "remove", "keys")])),
    step("step_clock", st.sampled_from([-86_400, -30, -1, 30, 86_400])),
    step("set_weather", st.sampled_from(FATES)),
    step("set_weather", st.just("delayed")),
    step("arrive", st.integers(0, 7), st.sampled_from(FATES)),
    step("arrive", st.integers(0, 7), st.just("answered")),
)
# Two uses to a fault, so that there is nearly always something to lose.
schedules = st.lists(st.tuples(uses, uses, faults), min_size=4, max_size=25)
worlds = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 255),
        "capacity": st.sampled_from([None, None, 1000]),  # 1,000 bytes hold four reports.
        "indexeddb": st.sampled_from([True, True, True, False]),
    }
)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    """Shared by the schedules, each of which has its own visitor."""
    with closing(Database(tmp_path_factory.mktemp("simulation"))) as database:
        import_postings(database, enumerate(sample_postings(), 1), sample=True)
        database.engine.dispose()
        # No schedule cuts the server's power, so none need wait for its disk.
        event.listen(database.engine, "connect", lambda c, _: c.execute("PRAGMA synchronous = OFF"))
        yield database


def simulate(database, phases=(Phase.generate, Phase.shrink)):
    """Returns how many schedules ran."""
    verdicts = []

    @seed(SEED)
    @settings(
        max_examples=SCHEDULES,
        phases=phases,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(worlds, schedules)
    def run(options, schedule):
        world = World(database, **options)
        for steps in schedule:
            for name, *arguments in steps:
                getattr(world, name)(*arguments)
        world.settle()
        verdicts.append(world.check())

    run()
    return len(verdicts)


@pytest.mark.timeout(max(180, SCHEDULES))
def test_each_report_is_applied_once_or_its_drop_is_told_and_the_last_choice_wins(database):
    assert simulate(database) == SCHEDULES


def test_the_simulation_fails_if_the_server_does_not_recognise_an_id(database, monkeypatch):
    store = reports._store

    def store_again(connection, accepted):
        ids = {str(report.id) for report in accepted}
        theirs = tables.reports.c.owner == accepted[0].owner
        seen = set(connection.scalars(select(tables.reports.c.id).where(theirs)))
        renamed = [
            r.model_copy(update={"id": uuid4()}) if str(r.id) in seen else r for r in accepted
        ]
        store(connection, renamed)
        return ids

    monkeypatch.setattr(reports, "_store", store_again)
    with pytest.raises(AssertionError, match=r"^counted twice"):
        simulate(database, [Phase.generate])


def test_the_simulation_fails_if_reports_are_deleted_before_the_answer(database, monkeypatch):
    start_batch = BatchSender._start_batch

    def start_batch_and_delete(sender, cause):
        if call := start_batch(sender, cause):
            sender._on_answer(sender._in_flight[-1], [])
        return call

    monkeypatch.setattr(BatchSender, "_start_batch", start_batch_and_delete)
    with pytest.raises(AssertionError, match=r"^lost"):
        simulate(database, [Phase.generate])


def test_the_simulation_fails_if_choices_are_ordered_by_the_clock_alone(database, monkeypatch):
    monkeypatch.setattr(Outbox, "_next_at", lambda outbox, after: outbox._host.clock.epoch_ms())
    with pytest.raises(AssertionError, match=r"^an old choice won"):
        simulate(database, [Phase.generate])
