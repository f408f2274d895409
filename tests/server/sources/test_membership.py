"""A job belongs to its sources."""

from contextlib import closing
from dataclasses import replace

import pytest

from shortlist.server.catalogue import membership
from shortlist.server.catalogue.importing import Outcome, import_postings
from shortlist.server.catalogue.search import Query
from shortlist.server.postings.posting import Posting
from shortlist.server.sources import refreshing, registry
from shortlist.server.storage.database import Database
from tests import released
from tests.server import stored
from tests.server.lists import find

NURSE = Posting(reference="1", title="Nurse", employer="Elm Clinic", description="Care for people.")
BAKER = Posting(reference="2", title="Baker", employer="Rye & Co", description="Bake at dawn.")
WELDER = Posting(reference="3", title="Welder", employer="Ironworks", description="Join steel.")


@pytest.fixture
def load(database):
    def load(source, *postings):
        return import_postings(database, enumerate(postings), source=source, replace=True)

    return load


@pytest.fixture
def remove(catalogue):
    return lambda name: refreshing.remove(catalogue.database, catalogue.source(name).number)


def test_replacing_closes_only_that_sources_jobs(catalogue, load):
    load("", NURSE, BAKER)
    assert load("other", WELDER) == Outcome(added=1)
    assert load("", NURSE) == Outcome(unchanged=1, closed=1)
    assert catalogue.open() == {"Nurse", "Welder"}


@pytest.mark.parametrize(
    "change",
    [{}, {"reference": "x9"}, {"reference": ""}, {"description": "In other words."}],
    ids=str,
)
def test_one_job_from_two_sources_is_open_until_both_drop_it(catalogue, load, change):
    load("a", NURSE, BAKER)
    assert load("b", replace(NURSE, **change), WELDER).added == 1
    assert (catalogue.ids()["Nurse"], len(catalogue.ids())) == ("1", 3)
    assert load("a", BAKER).closed == 0
    assert "Nurse" in catalogue.open()
    assert load("b", WELDER).closed == 1


def test_two_sources_do_not_keep_rewriting_a_job(catalogue, load):
    other = replace(NURSE, reference="x9", category="Health")
    load("a", NURSE)
    load("b", other)
    edition = catalogue.edition()
    assert load("a", NURSE) == load("b", other) == Outcome(unchanged=1)
    assert catalogue.edition() == edition
    assert load("a", replace(NURSE, description="Run the ward.")) == Outcome(updated=1)
    assert catalogue.posting("Nurse").description == "Run the ward."


def test_a_source_without_texts_does_not_erase_anothers(catalogue, load):
    load("a", NURSE)
    assert load("b", replace(NURSE, description="")) == Outcome(unchanged=1)
    assert catalogue.posting("Nurse") == NURSE


def test_two_employers_with_the_same_id_and_words_have_two_jobs(load):
    load("a", NURSE)
    assert load("b", replace(NURSE, employer="Oak Hospital")) == Outcome(added=1)


def test_a_removed_sources_jobs_leave_every_list_but_can_be_read(catalogue, load, remove):
    load("a", NURSE, BAKER)
    load("b", BAKER)
    assert (remove("a"), catalogue.source("a"), catalogue.open()) == (1, None, {"Baker"})
    with catalogue.database.read() as connection:
        assert find(connection, Query("nurse")).total == 0
        assert stored.posting(connection, "1") == replace(NURSE, withdrawn=True)
    assert load("again", NURSE) == Outcome(added=1)
    with catalogue.database.read() as connection:
        assert [job["id"] for job in find(connection, Query("nurse", open_only=True)).jobs] == ["1"]


@pytest.mark.parametrize("how", ["removed", "dropped"])
def test_a_job_shows_its_other_sources_version_once_one_has_gone(catalogue, load, remove, how):
    dearer = replace(NURSE, url="https://agency.example/1", pay_min=50.0, pay_period="hour")
    load("a", NURSE)
    load("b", dearer, BAKER)
    assert catalogue.posting("Nurse") == dearer
    remove("b") if how == "removed" else load("b", BAKER)
    assert catalogue.posting("Nurse") == NURSE


def test_the_samples_stay_until_a_source_gives_a_job(catalogue, stand_in):
    import_postings(catalogue.database, [(1, replace(NURSE, title="Sample"))], sample=True)
    later, stand_in.jobs = stand_in.jobs, []
    assert "no jobs" in catalogue.follow(stand_in.address("Ashby")).problem
    assert catalogue.open() == {"Sample"}
    stand_in.jobs = later
    catalogue.refresh()
    assert set(catalogue.ids()) == {"Baker", "Nurse", "Welder"}
    with catalogue.database.read() as connection:
        assert not membership.only_samples(connection)


def test_the_first_releases_jobs_join_the_unnamed_source(tmp_path):
    with closing(Database(released.data_folder(tmp_path / "released"))) as database:
        with database.read() as connection:
            before = stored.count(connection)
            assert [source.name for source in registry.every_source(connection)] == [""]
        assert import_postings(database, [(1, BAKER)], source="a", replace=True).closed == 0
        assert 0 < import_postings(database, [(1, WELDER)], replace=True).closed <= before
        with database.read() as connection:
            assert find(connection, Query(open_only=True)).total == 2
