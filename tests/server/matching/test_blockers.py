import pytest

from shortlist.server.postings.posting import Posting

BOOKKEEPER = """\
Experience
Bookkeeper, Alder Mills, January 2023 - present
- Kept the general ledger, reconciled bank accounts and did the monthly accounting
Line Cook, Harbor Grill, 2012 - 2022
- Grilled fish and made sauces
Education
{}
"""
GRADUATE = BOOKKEEPER.format("B.A. in History, 2012")
SCHOOL_LEAVER = BOOKKEEPER.format("High school diploma, 2008")


def job(qualifications="", **more):
    more.setdefault("description", "## Duties\n- Reconcile accounts and keep the ledger")
    return Posting(title="Bookkeeper", qualifications=qualifications, **more)


def kinds(found):
    return [blocker["kind"] for blocker in found.blockers]


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ("Three years of highway design", "of highway design"),
        ("Three years in a welding shop", "in this kind of work"),
        (
            "Three years of work on bridges, tunnels, roads or other large structures",
            "in this kind of work",
        ),
    ],
)
def test_a_blocker_names_the_work_where_that_reads_well(match, asked, named):
    [blocker] = match(GRADUATE, Posting(title="Foreman", qualifications="- " + asked)).blockers
    assert blocker["text"] == f"Needs 3 years {named}, and your résumé shows none"


def test_three_years_do_not_meet_five(match):
    found = match(GRADUATE, job("- 5+ years of bookkeeping experience"))
    assert found.blockers == [
        {
            "kind": "years",
            "text": "Needs 5 years of bookkeeping experience, and your résumé shows about 3 years",
        }
    ]
    assert not found.breakdown["requirements"][0]["met"]
    assert found.breakdown["parts"][-1]["points"] < 0


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("A master's degree", ["degree"]),
        ("A bachelor's degree in civil engineering", ["degree"]),
        ("Juris Doctor and admission to the state bar", ["licence", "degree"]),
        ("Minimum of eight (8) years of accounting experience", ["years"]),
        ("A high school diploma and a valid license as a Radiological Technologist", ["licence"]),
        ("Current RN license", ["licence"]),
        ("Class A CDL", ["licence"]),
        ("A master's degree; or a bachelor's degree and six years of bookkeeping", ["years"]),
    ],
)
def test_what_is_plainly_needed_and_plainly_missing_is_a_blocker(match, asked, expected):
    found = match(GRADUATE, job(f"- {asked}"))
    assert kinds(found) == expected
    assert not found.breakdown["requirements"][0]["met"]


@pytest.mark.parametrize(
    "asked",
    [
        "A master's degree is preferred",
        "Ideally ten years of bookkeeping experience",
        "A valid driver's license",
        "A CPA license must be obtained within two years",
        "Must be at least 21 years of age",
        "3.5 years of bookkeeping experience",
        "A master's degree in accounting or equivalent experience",
        "Proficiency in MS Excel",
        "A bachelor's degree and preferably ten years of bookkeeping experience",
        "A driver's license and two years of driving experience",
    ],
)
def test_in_doubt_there_is_no_blocker(match, asked):
    assert match(GRADUATE, job(f"- {asked}")).blockers == []


def test_years_in_another_line_of_work_do_not_count(match):
    developer = Posting(title="Developer", qualifications="- Two years of software development")
    assert kinds(match(GRADUATE, developer)) == ["years"]


def test_a_degree_alone_under_a_heading_is_required(match):
    description = "## Qualifications\n- A Juris Doctor degree."
    assert kinds(match(GRADUATE, job(description=description))) == ["degree"]


def test_nothing_under_preferred_is_a_blocker(match):
    assert match(GRADUATE, job(preferred="- A master's degree\n- CPA license")).blockers == []


@pytest.mark.parametrize(
    "routes",
    [
        "- A bachelor's degree; or\n- A high school diploma and two years of bookkeeping",
        "A bachelor's degree, or a high school diploma and two years of bookkeeping experience.",
        "- A bachelor's degree\nOR\n- Two years of bookkeeping experience",
        "One of the following:\n- A bachelor's degree\n- Two years of bookkeeping experience",
        "- Level 2: A bachelor's degree\n- Level 1: A high school diploma",
    ],
)
def test_any_route_is_enough(match, routes):
    found = match(SCHOOL_LEAVER, job(routes))
    assert found.blockers == []
    assert found.breakdown["requirements"][0]["met"]


def test_education_cannot_replace_what_all_candidates_must_have(match):
    routes = (
        "- 1. A bachelor's degree and two years of experience in nursing; or\n"
        "- 2. Education and/or experience equivalent to 1."
    )
    master = BOOKKEEPER.format("Master of Arts in History")
    floor = " However, all candidates must have one year of experience as described in 1."
    assert kinds(match(master, Posting(title="Nurse", qualifications=routes))) == []
    assert kinds(match(master, Posting(title="Nurse", qualifications=routes + floor))) == ["years"]


@pytest.mark.parametrize(
    "resume",
    ["I keep books and reconcile accounts.", "Education\nDiplom-Kaufmann, Universität Mainz"],
)
def test_a_resume_that_leaves_out_its_degree_and_dates_is_not_blocked(match, resume):
    assert match(resume, job("- A master's degree\n- Ten years of bookkeeping")).blockers == []


def test_a_licence_that_is_only_planned_is_not_held(match):
    asked = job("- A valid CPA license")
    assert kinds(match(f"{GRADUATE}CPA candidate", asked)) == ["licence"]
    assert kinds(match(f"{GRADUATE}CPA, 2024", asked)) == []


@pytest.mark.parametrize(
    ("sentence", "is_restricted"),
    [
        ("Internal candidates only.", True),
        ("This position is open only to current employees.", True),
        ("Only those who are permanent in the Clerk title may apply.", True),
        ("You must be currently enrolled in a college.", True),
        ("Must hold an active Top Secret clearance.", True),
        ("Permanent Clerks are encouraged to apply.", False),
        ("Current employees may apply through the intranet.", False),
        ("You must help clients to find permanent housing.", False),
        ("This is a permanent position, and only shortlisted people will hear from us.", False),
        ("You must be able to obtain a security clearance.", False),
    ],
)
def test_a_job_that_the_public_cannot_apply_for_is_restricted(match, sentence, is_restricted):
    assert kinds(match(GRADUATE, job(description=sentence))) == ["restricted"] * is_restricted


def test_an_internal_job_is_open_to_those_who_work_there(match):
    assert kinds(match(GRADUATE, job(internal=True, employer="Birch Bank"))) == ["restricted"]
    assert kinds(match(GRADUATE, job(internal=True, employer="Alder Mills"))) == []


def test_a_students_job_is_open_to_students(match):
    student = BOOKKEEPER.format("B.S. in Accounting, expected May 2027")
    assert match(student, job(description="You must be enrolled in a college.")).blockers == []


def test_a_job_without_dates_may_supply_the_missing_years(match):
    resume = GRADUATE.replace("Line Cook", "Accountant, Birch Bank\nLine Cook")
    assert match(resume, job("- Ten years of bookkeeping")).blockers == []


@pytest.mark.parametrize(
    ("asked", "expected"),
    [("mechanical engineering", ["degree"]), ("mechanical engineering or a related field", [])],
)
def test_a_neighbouring_subject_will_do_only_if_the_job_allows_it(match, asked, expected):
    resume = BOOKKEEPER.format("B.S. in Civil Engineering")
    assert kinds(match(resume, job(f"- A bachelor's degree in {asked}"))) == expected
