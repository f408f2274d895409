from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from shortlist.server.catalogue import changes, jobs, storing
from shortlist.server.catalogue.importing import Outcome, import_postings
from shortlist.server.catalogue.search import Query
from shortlist.server.postings.posting import Posting, Skipped, UnreadableFile
from tests.server import stored
from tests.server.lists import deal, find

NURSE = Posting(reference="1", title="Nurse", employer="Elm Clinic", description="Care for people.")
BAKER = Posting(reference="2", title="Baker", employer="Rye & Co", description="Bake at dawn.")
WELDER = Posting(reference="3", title="Welder", employer="Ironworks", description="Join steel.")


def load(database, *postings, **options):
    return import_postings(database, enumerate(postings, 2), **options)


def titles(database, text="", **filters):
    with database.read() as connection:
        return {job["id"]: job["title"] for job in find(connection, Query(text, **filters)).jobs}


def test_a_posting_comes_back_as_it_went_in(database):
    full = replace(
        NURSE,
        location="Zürich",
        remote=True,
        category="Health",
        employment_type="Full-time",
        pay_min=40.5,
        pay_max=50,
        pay_period="hour",
        currency="CHF",
        posted=date(2025, 1, 2),
        closes=date(2025, 3, 4),
        url="https://example.org/1",
        qualifications="- A licence",
        preferred="- French",
        instructions="Write to us.",
    )
    assert load(database, full) == Outcome(added=1)
    with database.read() as connection:
        assert stored.posting(connection, "1") == full
        job = jobs.job(connection, "1")
        assert (job["annual_min"], job["annual_max"]) == (84_240, 104_000)
        assert jobs.texts(connection, job["number"])["preferred"] == "- French"


@pytest.mark.parametrize("id", ["404", "", "\0", "\ud800", "1\n"])
def test_an_unknown_id_is_no_job(database, id):
    load(database, NURSE)
    with database.read() as connection:
        assert jobs.job(connection, id) is stored.posting(connection, id) is None
        assert list(jobs.jobs_by_id(connection, [id, "1"])) == ["1"]


def test_repeated_and_skipped_rows_are_counted(database):
    plain, skipped = replace(BAKER, reference=""), Skipped(6, "it has no title")
    rows = [(2, NURSE), (3, replace(NURSE, description="Again")), (4, plain), (5, plain), skipped]
    assert import_postings(database, rows) == Outcome(added=2, repeated=2, skipped=[skipped])


def test_a_merged_file_may_use_one_reference_for_two_jobs(database):
    merged = NURSE, replace(BAKER, reference="1")
    assert load(database, *merged) == Outcome(added=2)
    assert load(database, *reversed(merged)) == Outcome(unchanged=2)


def test_ids_are_safe_whatever_the_reference(database):
    references = ["a,b", "a/b", "..", "é", "x" * 65, "a b", ""]
    load(database, *(replace(NURSE, reference=reference) for reference in references))
    ids = titles(database)
    assert len(ids) == len(references)
    assert all(id.isascii() and id.isalnum() and len(id) <= 64 for id in ids)


def test_a_file_that_fails_midway_changes_nothing(database, monkeypatch):
    monkeypatch.setattr(storing, "JOBS_PER_TRANSACTION", 1)

    def rows():
        yield from enumerate([replace(NURSE, title="Head Nurse"), BAKER, WELDER])
        raise UnreadableFile("cut short")

    load(database, NURSE)
    with pytest.raises(UnreadableFile):
        import_postings(database, rows(), replace=True)
    assert titles(database) == {"1": "Nurse"}


@pytest.mark.parametrize(
    ("reference", "change"),
    [
        ("1", {"title": "Ward Sister"}),
        ("1", {"employer": "Oak Hospital"}),
        ("1", {"title": "Nruse (Nurse)", "description": "New words."}),
        ("1", {"title": "Senior Nurse", "employer": "Elm Clinic Ltd", "description": "New."}),
        ("759209", {"title": "Ward Sister", "description": "New words."}),
        ("", {"description": "New words."}),
        ("", {"title": "Senior Nurse"}),
        ("", {"employer": "Oak Hospital"}),
        ("", {"pay_min": 20, "pay_period": "hour"}),
        ("", {"reference": "77"}),
    ],
    ids=str,
)
def test_a_corrected_posting_updates_the_same_job(database, reference, change):
    load(database, replace(NURSE, reference=reference))
    ids = titles(database).keys()
    corrected = replace(NURSE, **{"reference": reference} | change)
    assert load(database, corrected, replace=True) == Outcome(updated=1)
    assert titles(database).keys() == ids


@pytest.mark.parametrize(
    "change", [{"title": "Ward Sister"}, {"employer": "Oak Hospital"}], ids=str
)
def test_a_correction_is_recognised_without_a_description(database, change):
    bare = replace(NURSE, description="")
    load(database, bare)
    assert load(database, replace(bare, **change)) == Outcome(updated=1)


def test_a_rewritten_job_is_recognised_by_the_rest_of_its_file(database):
    load(database, NURSE, BAKER, WELDER)
    rewritten = replace(NURSE, title="Ward Sister", description="New words.")
    assert load(database, rewritten, BAKER, WELDER) == Outcome(updated=1, unchanged=2)


@pytest.mark.parametrize("employer", ["Other Inc", "", NURSE.employer])
def test_an_unrelated_file_with_the_same_ids_overwrites_nothing(database, employer):
    first = [replace(job, employer=employer and NURSE.employer) for job in (NURSE, BAKER, WELDER)]
    other = [
        Posting(reference=str(n), title=title, employer=employer, description=f"Be our {title}.")
        for n, title in enumerate(["Pilot", "Chemist", "Tailor"], 1)
    ]
    load(database, *first)
    before = titles(database)
    assert load(database, *other) == Outcome(added=3)
    assert before.items() < titles(database).items()
    assert load(database, *first) == load(database, *other) == Outcome(unchanged=3)
    assert load(database, replace(other[0], title="Chief Pilot")) == Outcome(updated=1)
    assert before.items() < titles(database).items()


@pytest.mark.parametrize(
    "change",
    [
        {"employer": "Oak Hospital", "description": "Other words."},
        {"title": "Porter", "description": "Other words."},
        {"employer": "", "description": "Other words."},
    ],
    ids=str,
)
def test_one_thing_in_common_does_not_make_the_same_job(database, change):
    load(database, NURSE)
    assert load(database, replace(NURSE, **change)) == Outcome(added=1)


def test_without_a_reference_the_same_work_elsewhere_is_another_job(database):
    load(database, replace(NURSE, reference="", location="York"))
    assert load(database, replace(NURSE, reference="", location="Leeds")) == Outcome(added=1)


def test_a_title_shared_by_chance_does_not_make_a_bare_file_familiar(database):
    load(database, *(replace(job, description="") for job in (NURSE, BAKER)))
    other = (
        Posting(reference="1", title="Nurse", employer="Oak"),
        Posting(reference="2", title="Vet"),
    )
    assert load(database, *other) == Outcome(added=2)


def test_lookalikes_without_references_keep_their_own_ids(database):
    day, night = (replace(NURSE, reference="", description=shift) for shift in ("Days", "Nights"))
    load(database, day, night)
    nights = titles(database, "nights")
    outcome = load(database, replace(night, pay_min=20, pay_period="hour"), day)
    assert outcome == Outcome(updated=1, unchanged=1)
    assert titles(database, "nights") == nights


def test_an_update_is_searched_by_its_new_words_only(database):
    load(database, NURSE)
    load(database, replace(NURSE, description="Run the ward."))
    assert (titles(database, "ward"), titles(database, "people")) == ({"1": "Nurse"}, {})


def test_replacing_closes_jobs_that_have_gone_until_they_return(database):
    load(database, NURSE, BAKER)
    assert load(database, NURSE) == Outcome(unchanged=1)
    assert load(database, NURSE, replace=True) == Outcome(unchanged=1, closed=1)
    assert load(database, NURSE, replace=True) == Outcome(unchanged=1)
    assert (set(titles(database)), set(titles(database, open_only=True))) == ({"1", "2"}, {"1"})
    assert load(database, NURSE, BAKER) == Outcome(unchanged=1, updated=1)
    assert set(titles(database, open_only=True)) == {"1", "2"}


def test_a_file_with_no_job_closes_nothing(database):
    load(database, NURSE)
    assert import_postings(database, [Skipped(2, "it has no title")], replace=True).closed == 0
    assert titles(database, open_only=True) == {"1": "Nurse"}


def test_real_jobs_displace_the_samples(database):
    load(database, NURSE, BAKER, sample=True)
    assert load(database, replace(NURSE, title="Real Nurse"), replace=True) == Outcome(added=1)
    assert [*titles(database).values()] == [*titles(database, "nurse").values()] == ["Real Nurse"]
    with database.read() as connection:
        assert find(connection, Query("baker")).total == 0
        assert len(deal(connection, Query())) == stored.count(connection) == 1
        assert jobs.job(connection, "1")["title"] == "Nurse"  # A vote on it still leads somewhere.


def test_each_transaction_is_a_numbered_change_and_lets_others_write(database, monkeypatch):
    monkeypatch.setattr(storing, "JOBS_PER_TRANSACTION", 2)
    latest = {}

    def write_meanwhile(done):
        with database.write() as connection:
            latest[done] = changes.latest(connection)

    load(database, NURSE, BAKER, WELDER, progress=write_meanwhile)
    load(database, NURSE, progress=write_meanwhile)
    assert latest == {2: 1, 3: 2, 1: 2}


def test_two_imports_at_once_add_each_job_once(database):
    postings = [Posting(title=f"Job {number}") for number in range(300)]
    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(lambda _: load(database, *postings), range(2))
    assert sorted(outcome.added for outcome in outcomes) == [0, 300]


def test_replacing_does_not_close_a_job_whose_row_was_only_skipped(database):
    load(database, NURSE, BAKER, WELDER)
    rows = [(2, NURSE), Skipped(3, "it has no title", BAKER.reference)]
    assert import_postings(database, rows, replace=True).closed == 1
    assert set(titles(database, open_only=True)) == {"1", "2"}
