from datetime import date

import pytest

from shortlist.server.matching.background import background
from shortlist.server.matching.degrees import Degree
from shortlist.server.matching.resume import MAX_CHARACTERS, MAX_LINES, read_resume

TODAY = date(2025, 12, 30)


def facts(text):
    return background(read_resume(text, TODAY), TODAY)


@pytest.mark.parametrize(
    "header",
    [
        "Budget Analyst, Alder Mills, Jan 2020 - Dec 2023",
        "Alder Mills | Budget Analyst | 01/2020 – 12/2023",
        "Budget Analyst\nAlder Mills\nJanuary 2020 to December 2023",
        "Alder Mills\t2020-01 - 2023-12\nBudget Analyst",
        "2020–24  Budget Analyst at Alder Mills",
        "### **Budget Analyst** (2020 — 2024)",
        "The Harbor Ledger, Inc. | Budget Analyst | Sept. 2019 - Aug. 2023",
        "01/20 – 12/23   Budget Analyst   Alder Mills",
        "ALDER MILLS, Albany NY      Jan '20 - Dec ’23\nBudget Analyst",
        "Budget Analyst, Alder Mills, 1/96 to 12/99",
        "Budget Analyst, Alder Mills, 01/15/2020 - 12/20/2023",
        "Budget Analyst, Alder Mills, 15.01.2020 - 20.12.2023",
        "Budget Analyst, a paper mill, four years",
    ],
)
def test_a_job_is_read_whatever_the_layout(header):
    found = facts(f"Experience\n{header}\n- Forecast the costs of 12 departments")
    assert [position.title for position in found.positions] == ["Budget Analyst"]
    assert found.years == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    "dates",
    [
        "Jan-2020 to Dec-2023",
        "Jan-20 to Dec-23",
        "Jan 20 - Dec 23",
        "Jan2020-Dec2023",
        "January 15, 2020 - December 20, 2023",
        "15th January 2020 – 20th December 2023",
        "01-2020 - 12-2023",
        "2020.01 - 2023.12",
        "1/15/20 - 12/20/23",
        "From: 01/2020 To: 12/2023",
        "Spring 2020 - Spring 2024",
        "2020 − 2024",
        "2020 → 2024",
        "Jan 2022 till date",
        "Jan 2022 thru present",
        "Jan\xa02020\xa0–\xa0Dec\xa02023",
        "Jan 2020\t-\tDec 2023",
        "Jan 2020 -\nDec 2023",
    ],
)
def test_dates_are_read_however_they_are_spelt(dates):
    found = facts(f"Experience\nBudget Analyst, Alder Mills, {dates}\n- Forecast costs")
    assert found.years == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("heading", ["EDUCATION & TRAINING", "E D U C A T I O N"])
def test_years_at_college_are_no_job_under_any_heading(heading):
    text = f"Work\nCook, 2020 - 2024\n{heading}\nHarlow College, 2016 - 2020"
    assert facts(text).years == pytest.approx(4, abs=0.1)


def test_jobs_held_at_once_count_once_and_study_not_at_all():
    text = "Work\nCook, 2020 - 2024\nDriver, 2021 - 2023\nEducation\nHarlow College, 2016 - 2020"
    assert facts(text).years == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    ("line", "degree"),
    [
        ("GED 2016", Degree.SCHOOL),
        ("A.A.S. in Networking", Degree.ASSOCIATE),
        ("B.Sc. (Hons) Physics", Degree.BACHELOR),
        ("B.E. Civil Engineering", Degree.BACHELOR),
        ("BSN, 2019", Degree.BACHELOR),
        ("M.S. Geology", Degree.MASTER),
        ("MS Computer Science, 2020", Degree.MASTER),
        ("MBA", Degree.MASTER),
        ("Ph.D., Chemistry", Degree.DOCTOR),
        ("B.A., Harlow College, Boston, MA", Degree.BACHELOR),
    ],
)
def test_a_degree_is_read_however_it_is_written(line, degree):
    assert max(award.degree for award in facts(f"Education\n{line}").awards) == degree


def test_other_peoples_titles_are_not_the_persons_licences():
    text = "Experience\nSecretary, 2020 - 2024\n- Typed for an attorney and a registered nurse"
    assert facts(text).licences == {}


def test_a_name_is_not_a_job_title():
    assert read_resume("Sarah Miller\nLeeds", TODAY).headline == ""


def test_a_resume_of_very_many_lines_is_bounded_and_keeps_its_last():
    text = "\n".join(f"Item {number}" for number in range(9_000)) + "\nRegistered Nurse"
    lines = read_resume(text, TODAY).lines
    assert len(text) <= MAX_CHARACTERS
    assert len(lines) <= MAX_LINES
    assert "Registered Nurse" in lines[-1].text


def test_a_sentence_broken_by_the_margin_is_one_line():
    text = "• Ran the month-end close, posted entries and reconciled\r\n  the general ledger.\r\n"
    assert [line.text for line in read_resume(text, TODAY).lines] == [
        "Ran the month-end close, posted entries and reconciled the general ledger."
    ]
