import json
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shortlist.server.matching.resume import read_resume
from shortlist.server.postings.posting import Posting
from shortlist.server.postings.samples import sample_postings

NURSE = Posting(
    title="Registered Nurse",
    description="- Administer medications and IV therapy\n- Teach patients to manage diabetes",
    qualifications="- Current Registered Nurse license\n- Experience flying a helicopter",
)


def test_the_breakdown_names_the_line_that_meets_each_requirement(match, resumes):
    breakdown = json.loads(json.dumps(match(resumes["nurse"], NURSE).breakdown))
    assert breakdown["title"] == {
        "text": "Registered Nurse",
        "met": True,
        "line": "Registered Nurse",
    }
    assert breakdown["requirements"][:2] == [
        {
            "text": "Current Registered Nurse license",
            "kind": "required",
            "met": True,
            "line": "Registered Nurse license, New York State",
        },
        {"text": "Experience flying a helicopter", "kind": "required", "met": False, "line": None},
    ]


@pytest.mark.parametrize("name", ["nurse", "attorney", "economics_graduate"])
def test_the_parts_add_up_to_the_score(match, resumes, name):
    for job in sample_postings()[:8]:
        found = match(resumes[name], job)
        parts = {part["name"]: part["points"] for part in found.breakdown["parts"]}
        assert list(parts) == ["work", "requirements", "level", "blockers"]
        assert sum(parts.values()) == found.score


def test_meeting_one_more_requirement_earns_more_points(match, resumes):
    before, after = (
        match(resumes["nurse"] + extra, NURSE).breakdown["parts"][1]
        for extra in ("", "Experience flying a helicopter")
    )
    assert after["points"] > before["points"]
    assert (before["text"], after["text"]) == (
        "Your résumé shows 3 of the 4 things asked for",
        "Your résumé shows 4 of the 4 things asked for",
    )


def test_meeting_the_requirements_of_other_work_earns_no_more_than_the_work_does(match, resumes):
    asked = "- A bachelor's degree\n- Fluent in Spanish\n- Proficient in Excel\n- Sales experience"
    found = match(resumes["nurse"], Posting(title="Loan Officer", qualifications=asked))
    work, requirements, _, _ = found.breakdown["parts"]
    assert sum(mark["met"] for mark in found.breakdown["requirements"]) >= 2
    assert requirements["points"] == work["points"] < 15
    assert requirements["text"].endswith("counts for less in other work")


def test_a_job_that_says_too_little_says_so(match, resumes):
    found = match(resumes["nurse"], Posting(title="Registered Nurse"))
    assert found.breakdown["thin"]
    assert found.reason == "Your line of work; the posting says too little to judge"
    assert found.score < 70 <= match(resumes["nurse"], NURSE).score


def test_a_blocker_keeps_a_job_out_of_the_top_band(match, resumes):
    assert match(resumes["nurse"], replace(NURSE, internal=True)).score < 70


@pytest.mark.parametrize(
    ("title", "reason"),
    [("Chief Nursing Officer", "more senior than"), ("Student Nurse Internship", "junior to")],
)
def test_a_job_at_another_level_scores_less_and_says_why(match, resumes, title, reason):
    found = match(resumes["nurse"], replace(NURSE, title=title))
    assert found.score < match(resumes["nurse"], NURSE).score - 20
    assert reason in found.reason


@pytest.mark.parametrize(
    ("name", "title", "costs"),
    [
        ("hospital_nurse", "Supervising Nurse", True),
        ("hospital_nurse", "Nursing Assistant", True),
        ("hospital_nurse", "School Nurse", False),
        ("executive_assistant", "Junior Administrative Assistant", True),
        ("building_porter", "Custodial Assistant", False),
    ],
)
def test_the_title_gives_the_level_of_a_job_that_needs_no_years(match, resumes, name, title, costs):
    job = Posting(title=title, qualifications="- A high school diploma is required")
    _, _, level, _ = match(resumes[name], job).breakdown["parts"]
    assert (level["points"] < 0) is costs


def best_sample(match, resume, titles):
    jobs = [job for job in sample_postings() if job.title in titles]
    assert len(jobs) == len(titles)
    return max(jobs, key=lambda job: match(resume, job).score).title


@pytest.mark.parametrize(
    ("name", "aim", "done", "wanted"),
    [
        ("accountant", "Moving into HR", "Senior Accountant", "Human Resources Generalist"),
        ("nurse", "Seeking a job as a data analyst", "School Nurse", "Clinical Data Analyst"),
        ("social_worker", "Changing to UX design", "Clinical Social Worker", "Product Designer"),
    ],
)
def test_the_occupation_wanted_comes_before_the_one_left(match, resumes, name, aim, done, wanted):
    assert best_sample(match, resumes[name], [done, wanted]) == done
    assert best_sample(match, f"Objective\n{aim}\n{resumes[name]}", [done, wanted]) == wanted


@pytest.mark.parametrize(
    "aim",
    [
        "Moving into leadership",
        "Moving into pediatrics",
        "Moving into the public sector",
        "Moving into nursing or grant writing",
        "Moving into the finance industry",
        "Seeking to leverage my communication and customer service skills",
        "Seeking a position utilizing my teaching, leadership and training experience",
        "Seeking a role in healthcare, education or real estate",
        "Seeking steady work and training",
    ],
)
def test_an_aim_that_leaves_no_occupation_keeps_a_persons_own_work_high(match, resumes, aim):
    assert match(f"Objective\n{aim}\n{resumes['nurse']}", NURSE).score >= 70


def test_the_work_that_a_person_is_leaving_is_not_called_a_different_line(match, resumes):
    found = match(f"Objective\nMoving into accounting\n{resumes['nurse']}", NURSE)
    assert "the work that you want" in found.reason


def test_a_like_job_in_another_speciality_is_not_a_persons_line_of_work(match, resumes):
    jobs = {job.title: job for job in sample_postings()}
    own, other = (
        match(resumes["mechanical_engineer"], jobs[title]).reason
        for title in ("Mechanical Engineer", "Electrical Engineer, Power Systems")
    )
    assert own.startswith("Your line of work")
    assert not other.startswith("Your line of work")


def test_an_occupation_that_is_not_listed_still_matches_itself(match):
    duties = "- Arrange funerals with bereaved families\n- Embalm and dress the deceased"
    job = Posting(title="Funeral Director", description=duties)
    resume = "Undertaker, Ash & Sons, 2018 to present\n- Plan funerals\n- Embalming and cremation"
    assert match(resume, job).reason.startswith("Your line of work")


@pytest.mark.parametrize(
    "line",
    [
        "Nurse moving to Chicago in May.",
        "Nurse planning to move to the Boston area.",
        "Army nurse transitioning to civilian life.",
        "Seeking a challenging full-time position with a growing company.",
        "Nurse who led a change to weekly rotas.",
        "I advise families seeking childcare.",
    ],
)
def test_a_line_that_names_no_other_work_is_no_aim(resumes, line):
    resume = read_resume(f"Summary\n{line}\n{resumes['nurse']}", date(2025, 12, 30))
    assert resume.aims == []


def test_a_heading_is_no_evidence(match, resumes):
    job = Posting(title="Project Manager", description="## Duties\n- Manage projects")
    graduate = resumes["economics_graduate"]
    assert match(graduate, job).breakdown["requirements"][0]["line"] is None
    assert match(graduate, job) == match(graduate.replace("PROJECTS", "AWARDS"), job)


@pytest.mark.parametrize("heading", ["LEADERSHIP & ACTIVITIES", ""])
def test_a_student_society_is_not_a_job(match, resumes, heading):
    graduate = resumes["economics_graduate"].replace("LEADERSHIP & ACTIVITIES", heading)
    job = Posting(title="Deputy Treasurer", qualifications="- Two years as a treasurer")
    found = match(graduate, job)
    assert found.score < 30
    assert not found.breakdown["title"]["met"]
    assert [blocker["kind"] for blocker in found.blockers] == ["years"]


@pytest.mark.parametrize(
    "denial", ["Not looking for childcare.", "I have no experience in childcare."]
)
def test_what_a_person_rules_out_does_not_count_for_them(match, resumes, denial):
    job = Posting(title="Childcare Worker", qualifications="- Experience in childcare")
    assert match(f"{resumes['accountant']}\n{denial}", job) == match(resumes["accountant"], job)


def test_work_that_a_person_wants_draws_them_to_it_but_is_no_evidence(match, resumes):
    job = Posting(title="Grant Writer", qualifications="- Experience in grant writing")
    hopeful = match(f"Objective\nSeeking work in grant writing\n{resumes['nurse']}", job)
    assert hopeful.score > match(resumes["nurse"], job).score + 10
    assert not hopeful.breakdown["requirements"][0]["met"]


def test_recent_work_counts_most(match):
    nurse = "Registered Nurse, {}\n- Gave medications and IV therapy to patients\n"
    cook = "Line Cook, {}\n- Grilled meat and made sauces in a busy kitchen\n"
    now, then = "2015 - present", "2000 - 2010"
    scores = [
        match(nurse.format(a) + cook.format(b), NURSE).score for a, b in [(now, then), (then, now)]
    ]
    assert scores[0] > scores[1]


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
        ("Four years of software development in C++", "C# Software Developer, 2015-2024", False),
        ("Four years of software development in C++", "C++ Software Developer, 2015-2024", True),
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
    assert match(f"{unrelated}\n{resumes['nurse']}", NURSE).score > 50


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
    "5 years of ",
    "2019 - ",
    "May ",
    "license",
    "Experience\n",
    "|",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=12).map("".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(TEXT, TEXT, TEXT)
def test_any_text_gets_a_score(match, resume, title, prose):
    job = Posting(title=title, description=prose, qualifications=prose)
    assert match(resume, job).score in range(101)
