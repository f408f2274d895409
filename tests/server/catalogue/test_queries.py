"""What a search understands, how it is ordered and filtered, and which postings are one job."""

from contextlib import closing
from datetime import date, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import insert

from shortlist.server.catalogue import jobs
from shortlist.server.catalogue.groups import group_key
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.catalogue.job_types import job_types
from shortlist.server.catalogue.search import Query, Search
from shortlist.server.catalogue.terms import terms
from shortlist.server.catalogue.wording import Change
from shortlist.server.postings.posting import Posting
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import choices
from shortlist.server.visitors.profiles import Visitor
from tests import released
from tests.server.lists import deal, find

TODAY = date.today()
PAST = TODAY - timedelta(1)


class Catalogue:
    def __init__(self, database, connection):
        self.database, self.connection = database, connection

    def load(self, **given):
        """Import jobs given as id=title or id={field: value}."""
        rows = {id: {"title": f} if isinstance(f, str) else f for id, f in given.items()}
        postings = [Posting(**{"reference": id, "title": id} | f) for id, f in rows.items()]
        import_postings(self.database, enumerate(postings))

    def find(self, text="", **options):
        return find(self.connection, Query(text, **options))

    def order(self, text="", **options):
        return ids(self.find(text, **options).jobs)

    def found(self, text="", **options):
        return " ".join(sorted(self.order(text, **options)))

    def dealt(self, **options):
        return sorted(ids(deal(self.connection, Query(), Visitor("me"), **options)))


@pytest.fixture
def catalogue(database):
    with database.read() as connection:
        yield Catalogue(database, connection)


def ids(rows):
    return [row["id"] for row in rows]


def test_a_phrase_is_its_words_together_and_in_order(catalogue):
    catalogue.load(
        a={"description": "You report to senior project managers."},
        b={"description": "A senior project engineer helps the project manager."},
        c={"description": "Manager, project office"},
        d={"title": "Senior Project", "employer": "Manager", "description": "project\nmanager"},
    )
    assert catalogue.found('"project manager"') == catalogue.found("“project manager") == "a b"
    assert catalogue.found('"senior project manager"') == "a"
    assert catalogue.found('"the project"') == "b"
    assert catalogue.found('"the senior"') == ""
    assert catalogue.found('project manager -"project manager"') == "c d"


def test_minus_and_or_combine_as_people_mean_them(catalogue):
    catalogue.load(
        a="Senior Data Analyst",
        b="Data Analyst",
        c="Civil Engineer",
        d="Python Developer",
        e="Java Developer",
        f="Python Tutor, Part-Time",
    )
    expected = {
        "analyst -senior": "b",
        "analyst NOT senior": "b",
        "senior - analyst": "a",
        "-developer -analyst": "c f",
        "python -part-time": "d",
        "analyst OR engineer": "a b c",
        "analyst or engineer -senior": "b c",
        "python OR java developer": "d e",
        "data analyst OR civil engineer": "a b c",
        "(python developer) OR engineer": "c d",
        "developer -(java OR ruby)": "d",
        "python AND developer": "d",
        "OR engineer OR OR": "c",
        "((engineer": "c",
        "engineer)": "c",
    }
    assert {text: catalogue.found(text) for text in expected} == expected


def test_nothing_typed_is_a_syntax_error(catalogue):
    catalogue.load(a="Registered Nurse", b="C++ Developer")
    pieces = [*"\"“”()|-*^:'\\%_{},.&\0 ", " OR ", " NOT ", "AND", "NEAR", "nurse", "RN", "nrse"]

    @settings(derandomize=True, max_examples=200, deadline=None)
    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join))
    @example("(" * 1000)
    @example("-(a " * 250)
    @example("nurse OR " * 110)
    def search(text):
        page = catalogue.find(text)
        assert page.total == len(page.jobs)
        assert bool(page.cause) == (not page.jobs)

    search()


def test_a_very_long_search_says_what_it_left_out(catalogue):
    catalogue.load(a="Welder")
    page = catalogue.find("welder " * 100 + "and baker")
    assert (page.total, page.changes) == (1, (Change("shortened", "and baker"),))


def test_a_slip_is_mended_and_said_to_be(catalogue):
    catalogue.load(a="Accountant", b="Attorney", c="Pattern Maker", d={"description": "Terraform"})
    assert catalogue.find("Acountant").changes == (
        Change("spelling", "Acountant", ("accountant",)),
    )
    for text, id in {"acountant": "a", "laywer": "b", "terrafrom": "d"}.items():
        assert catalogue.found(text) == id
    assert catalogue.found("acountant", exact=True) == catalogue.found('"acountant"') == ""
    assert catalogue.found("baker") == ""
    assert catalogue.found("accountant -acountant") == "a"


def test_a_word_that_some_job_has_is_left_alone(catalogue):
    catalogue.load(a={"title": "Plumber", "location": "York"}, b="Plumper")
    page = catalogue.find("plumper", location="York")
    assert (page.total, page.changes, page.cause) == (0, (), "filters")


def test_a_role_is_found_under_its_other_names(catalogue):
    catalogue.load(a="R.N.", b="Registered Nurse", c="Custodian", d="Physician Assistant", e="PA")
    assert catalogue.order("RN") == ["a", "b"]
    assert catalogue.order("registered nurses") == ["b", "a"]
    assert catalogue.find("RN").changes == (Change("other_names", "RN", ("registered nurse",)),)
    assert catalogue.found("rn", exact=True) == catalogue.found('"rn"') == "a"
    assert catalogue.found("janitor OR rn") == "a b c"
    assert (catalogue.found("pa"), catalogue.found("physician assistant")) == ("d e", "d")
    assert catalogue.find("custodian").changes == ()


@pytest.mark.parametrize(
    "different",
    [
        "intern internal international",
        "hospital hospitality",
        "organ organic organization",
        "engine engineer",
        "office officer",
        "animal animation",
        "account accountant accounting accountable",
        "university universal universe",
        "physics physical",
        "custom customer customs",
        "product production",
        "experience experiment",
        "program programming programmer",
        "car care",
    ],
)
def test_words_that_only_start_alike_are_distinct(different):
    assert len(set(terms(different))) == len(different.split())


@pytest.mark.parametrize(
    "forms",
    [
        "nurse nurses nursing",
        "engineer engineers engineering",
        "secretary secretaries",
        "plan plans planned planning",
        "business businesses",
        "coordinate coordinated coordinating",
        "license licensed licence licences",
        "Sr. senior",
    ],
)
def test_forms_of_one_word_are_the_same(forms):
    assert len(set(terms(forms))) == 1


def test_the_trade_it_is_not_the_pronoun(catalogue):
    catalogue.load(a={"description": "Run our IT."}, b={"description": "It is an AUDIT."})
    assert catalogue.found("IT") == catalogue.found("it") == "a"


def test_an_employer_is_found_however_it_is_shortened(catalogue):
    catalogue.load(
        a={"employer": "DEPT OF HEALTH/MENTAL HYGIENE"},
        b={"employer": "DEPT OF YOUTH & COMM DEV SRVS"},
        c={"employer": "Department of Finance"},
    )
    assert catalogue.found(employer="Department of Health") == "a"
    assert catalogue.found('"Department of Health"') == "a"
    assert catalogue.found(employer="department of youth and community development") == "b"
    assert catalogue.found(employer="Dept. of Finance") == "c"


def test_an_empty_result_names_its_cause(catalogue):
    assert catalogue.find("welder").cause == "catalogue"
    catalogue.load(a="Welder")
    assert catalogue.find("zeppelin", remote=True).cause == "words"
    hidden = catalogue.find("welder", remote=True)
    assert (hidden.cause, hidden.unfiltered) == ("filters", 1)


def test_every_order_puts_closed_jobs_last(catalogue):
    def job(title, age, pay, closes):
        dates = {"posted": TODAY - timedelta(age), "closes": closes}
        return {"title": title, "pay_max": pay, "pay_period": "year"} | dates

    catalogue.load(
        closed=job("Welder", 0, 99, PAST),
        apt=job("Welder", 4, 10, TODAY + timedelta(9)),
        new=job("Night Welder", 1, None, None),
        rich=job("Lead Welder", 2, 50, TODAY + timedelta(5)),
        soon=job("Yard Welder", 3, 20, TODAY),
    )
    expected = {
        "relevance": "apt new rich soon closed",
        "newest": "new rich soon apt closed",
        "pay": "rich soon apt new closed",
        "closing": "soon rich apt new closed",
    }
    assert {sort: " ".join(catalogue.order("welder", sort=sort)) for sort in expected} == expected
    search = Search(catalogue.connection, Query("welder -yard", sort="pay"))
    numbers = search.listing.numbers[search.ordered()]
    assert ids(jobs.jobs_by_number(catalogue.connection, numbers)) == [
        "rich",
        "apt",
        "new",
        "closed",
    ]
    assert "closed" not in catalogue.dealt()


def test_pay_in_another_currency_does_not_lead_by_its_size(catalogue):
    pay = {"a": (50, "USD"), "b": (9000, "JPY"), "c": (60, "USD")}
    catalogue.load(
        **{id: {"pay_max": n, "currency": c, "pay_period": "year"} for id, (n, c) in pay.items()}
    )
    assert catalogue.order(sort="pay") == ["c", "a", "b"]


def test_hourly_pay_finds_part_time_jobs_and_salaries(catalogue):
    catalogue.load(
        a={"pay_max": 30, "pay_period": "hour", "employment_type": "Part-time"},
        b={"pay_max": 29, "pay_period": "hour", "employment_type": "Full-time"},
        c={"pay_max": 62_400, "pay_period": "year"},
    )
    assert catalogue.found(min_hourly_pay=30) == "a c"


def test_the_importers_labels_find_nothing(catalogue):
    details = "## Details\n- Career level: Experienced (non-manager)\n- Civil service title: CLERK"
    catalogue.load(
        a={"title": "Sound Engineer", "description": f"Civil service exam.\n{details}"},
        b={"title": "Civil Engineer", "description": details},
        c={"title": "Engineer", "description": "## Details\n- Career level: Manager"},
    )
    assert catalogue.found("civil engineer") == "b"
    assert catalogue.found("engineer -civil") == "a c"
    assert catalogue.found("engineer -manager") == catalogue.found("clerk") == "a b"
    assert catalogue.found("non manager") == catalogue.found("non-manager") == "a b"
    assert catalogue.found("civil service") == catalogue.found('"Civil Service"') == "a"
    assert catalogue.found("details") == catalogue.found("career level") == ""


def test_or_takes_a_whole_role_on_either_side(catalogue):
    titles = ["Staff Nurse", "Social Worker", "Python Developer", "Java Developer", "Python Tutor"]
    catalogue.load(**{id: {"title": title} for id, title in zip("abcde", titles, strict=True)})
    for text in ("nurse OR social worker", "social worker OR nurse", "RN OR social worker"):
        assert catalogue.found(text) == "a b"
    assert catalogue.found("python OR java developer") == "c d"
    assert catalogue.found("python developer OR tutor") == "c e"


def test_swapped_letters_are_the_likeliest_typo(catalogue):
    catalogue.load(a={"title": "Attorney"}, b={"title": "Brick Layer"})
    assert catalogue.found("laywer") == "a"


def test_jobs_are_filtered_by_where_and_how_they_are_worked(catalogue):
    catalogue.load(
        a={"remote": True, "employment_type": "FULL_TIME"},
        b={"hybrid": True, "employment_type": "Part time, Seasonal"},
        c={"title": "Design Intern", "employment_type": "Full-time"},
    )
    assert catalogue.found(remote=True) == "a"
    assert catalogue.found(location="Hybrid") == catalogue.found("hybrid") == "b"
    assert catalogue.found(job_types=("full-time",)) == "a c"
    assert catalogue.found(job_types=("temporary", "internship")) == "b c"


def test_a_title_gives_a_type_only_where_it_describes_the_job():
    for title in "Contract Manager", "Internal Auditor", "Internship Program Coordinator":
        assert job_types("", title) == job_types("Permanent", title) == ["full-time"]
    assert job_types("", "Designer (Contract)") == ["contract"]


def test_a_job_is_new_once_however_often_it_changes(catalogue):
    catalogue.load(a="Welder")
    seen = jobs.latest_arrival(catalogue.connection)
    assert catalogue.found(first_seen_after=seen) == ""
    catalogue.load(a={"title": "Welder", "location": "York"}, b="Baker")
    assert catalogue.found(first_seen_after=seen) == "b"


def test_postings_of_one_job_are_one_card_and_one_decision(catalogue):
    job = {"title": "Welder", "employer": "Oak", "description": "Weld. Apply by May 5, 2025."}
    catalogue.load(a=job, b=job, other=job | {"description": "Weld underwater."})
    assert catalogue.dealt() == ["b", "other"]
    assert len(deal(catalogue.connection, Query(), Visitor("me"))) == 2
    assert catalogue.dealt(exclude=["b"]) == ["other"]
    with catalogue.database.write() as writing:
        writing.execute(insert(choices).values(("me", "a", "vote", "no", 1, "report")))
    repost = {"title": "WELDER (Re-post)", "description": "Weld. Apply by June 30, 2026."}
    catalogue.load(repost=job | repost, elsewhere=job | {"employer": "Ash"})
    assert catalogue.dealt() == ["elsewhere", "other"]


def test_dates_and_sums_do_not_make_another_job_but_years_of_experience_do():
    def key(text):
        return group_key(Posting(title="Welder", employer="Oak", description=text))

    dates = "May 5, 2025", "3rd June 2026", "12/01/2025", "Sept. 30th"
    assert len({key(f"Apply by {day}. $5{n},000.") for n, day in enumerate(dates)}) == 1
    assert key("REPOST: 2+ years") == key("2+ years.") != key("5+ years")


def test_the_first_releases_jobs_are_found_by_phrase_without_an_import(tmp_path):
    folder = released.data_folder(tmp_path / "old")
    with closing(Database(folder)) as database, database.read() as connection:
        every = find(connection, Query(), limit=1000).jobs
        assert len({job["group_key"] for job in every}) > 1
        for job in every:
            assert job["id"] in ids(find(connection, Query(f'"{job["title"]}"')).jobs)
