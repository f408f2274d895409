import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shortlist.server.matching.resume import MAX_CHARACTERS, MAX_PASSAGES, passages
from shortlist.server.postings.posting import Posting

NURSE = Posting(
    title="Registered Nurse",
    description="- Administer medications and IV therapy\n- Teach patients to manage diabetes",
    qualifications="- Current Registered Nurse license\n- Experience flying a helicopter",
)


@pytest.fixture(scope="module")
def match(matcher):
    return lambda resume, job: matcher.match(matcher.embed_resume(resume), matcher.embed_job(job))


def test_the_breakdown_names_the_line_that_meets_each_requirement(match, resumes):
    breakdown = json.loads(json.dumps(match(resumes["nurse"], NURSE).breakdown))
    assert breakdown.keys() == {"title", "requirements"}
    assert breakdown["title"]["text"] == "Registered Nurse"
    assert breakdown["title"]["met"] is True
    assert breakdown["requirements"][:2] == [
        {
            "text": "Current Registered Nurse license",
            "met": True,
            "line": "Registered Nurse license, New York State",
        },
        {"text": "Experience flying a helicopter", "met": False, "line": None},
    ]


@pytest.mark.parametrize(
    ("requirement", "line", "met"),
    [
        ("A bachelor’s degree in nursing", "BSN, 2018", True),
        ("A master’s degree in nursing", "Bachelor of Science in Nursing", False),
        ("A bachelor’s degree", "Master of Social Work", True),
        ("High school diploma", "B.A. in History", True),
        ("Degree in electrical engineering", "B.S. in Civil Engineering", False),
        ("Degree in civil or environmental engineering", "B.S. in Civil Engineering", True),
        ("Juris Doctor degree required", "J.D., 2015", True),
        ("Juris Doctor degree required", "PhD in Chemistry", False),
        ("One year of civil engineering experience", "B.S. in Civil Engineering", False),
        ("Current Registered Nurse license", "Licensed RN", True),
        ("A valid New York State driver’s license", "New York State nursing license", False),
        ("A valid commercial driver’s license", "Valid driver's license", False),
        ("Four years of software development in C++", "Software development in C#", False),
        ("Four years of software development in C++", "Software development in C++", True),
        ("Advanced SQL", "Python, Tableau, SQL, Git, Figma", True),
        ("Proficiency in Microsoft Office and AutoCAD", "Microsoft Office", False),
        ("Proficiency in Microsoft Office or AutoCAD", "Microsoft Office", True),
    ],
)
def test_being_alike_is_not_enough_to_meet_a_requirement(match, requirement, line, met):
    job = Posting(title="Job", qualifications=f"- {requirement}")
    [found] = match(line, job).breakdown["requirements"]
    assert found["met"] is met


def test_experience_at_the_end_of_a_long_resume_counts(match, resumes):
    unrelated = "\n".join(
        resumes[field] for field in ("accountant", "attorney", "electrician", "procurement")
    )
    assert match(unrelated, NURSE).score < 30
    assert match(f"{unrelated}\n{resumes['nurse']}", NURSE).score > 80


def test_a_resume_of_very_many_lines_is_bounded_and_keeps_its_last():
    text = "\n".join(f"Item {number}" for number in range(9_000)) + "\nRegistered Nurse"
    found = passages(text)
    assert len(text) <= MAX_CHARACTERS
    assert len(found) <= MAX_PASSAGES
    assert any("Registered Nurse" in passage.text for passage in found)


def test_a_sentence_broken_by_the_margin_is_one_line():
    text = "• Ran the month-end close, posted entries and reconciled\r\n  the general ledger.\r\n"
    assert [passage.line for passage in passages(text)] == [
        "Ran the month-end close, posted entries and reconciled the general ledger."
    ]


def test_a_resume_pasted_as_one_paragraph_still_matches(match, resumes):
    assert match(" ".join(resumes["nurse"].split()), NURSE).score > 70


def test_boilerplate_earns_a_resume_nothing(match, resumes):
    boilerplate = (
        "## About us\nA hospital whose registered nurses give medications and care for patients.\n"
        "## Benefits\n- Free immunizations and health screening\n- A nurse advice line\n"
    )
    job = Posting(title="Accountant", description="## Duties\n- Reconcile the general ledger")
    padded = replace(job, description=boilerplate + job.description)
    assert match(resumes["nurse"], padded) == match(resumes["nurse"], job)


@pytest.mark.parametrize(
    "job",
    [
        Posting(title="Registered Nurse"),
        Posting(title="Team Member", description="Give patients medications and immunizations."),
    ],
    ids=["title", "description"],
)
def test_a_posting_with_only_one_telling_part_is_scored(match, resumes, job):
    assert match(resumes["nurse"], job).score > match(resumes["attorney"], job).score + 20


@pytest.mark.parametrize("resume", ["", " \n• \n---"])
def test_an_empty_resume_meets_nothing(match, resume):
    found = match(resume, NURSE)
    assert found.score == 0
    assert [r["met"] for r in found.breakdown["requirements"]] == [False] * 4


PIECES = [
    "- ",
    "## ",
    "\n",
    " ",
    "1. ",
    "; or",
    ":",
    ".",
    "\ud83d",
    "\0",
    "看护。",
    "c++",
    "degree",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=12).map("".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXT, TEXT, TEXT)
def test_any_text_gets_a_score(match, resume, title, prose):
    job = Posting(title=title, description=prose, qualifications=prose)
    assert match(resume, job).score in range(101)
