import re

import pytest

from bench.quality import data
from bench.quality.requirements import measure
from shortlist.server.matching import prepared
from shortlist.server.matching.requirements import MAX_REQUIREMENTS, requirements
from shortlist.server.matching.statements import MAX_LENGTH
from shortlist.server.postings.posting import Posting
from shortlist.server.postings.reading import read_postings

PERKS = data.CHECKOUT / "tests/server/postings/files/perks.csv"


def asked(**texts):
    return requirements(Posting(title="Job", **texts))


@pytest.mark.parametrize(
    "boilerplate",
    [
        "We are proud to serve nine million people.",
        "Acme is an equal opportunity employer.",
        "You must be a resident of the county within 90 days.",
        "Candidates must be permanent in the Clerk civil service title.",
        "The candidate must be permanent.",
        "You must be a resident of the county.",
        "You must be authorized to work in the United States.",
        "Send your résumé and a cover letter.",
        "Generous paid time off",
        "Perform other duties as assigned.",
        "Salary: negotiable",
        "Civil service title: PROCUREMENT ANALYST",
    ],
)
def test_small_print_is_not_a_requirement(boilerplate):
    assert asked(description=f"- Repair boilers\n- {boilerplate}") == ["Repair boilers"]


@pytest.mark.parametrize(
    "duty",
    [
        "Administer health benefits",
        "Investigate discrimination complaints",
        "Screen résumés and run background checks",
        "Raise click-through rates",
        "Supervise the medical residency program",
        "Ability to apply building codes",
    ],
)
def test_a_duty_that_sounds_like_small_print_is_kept(duty):
    assert asked(description=f"- {duty}") == [duty]


@pytest.mark.parametrize("heading", ["## About Acme", "## Perks", "Why you should work for us:"])
def test_a_section_about_the_employer_is_skipped(heading):
    description = f"{heading}\n- Free lunch\n## Duties\n- Repair boilers"
    assert asked(description=description) == ["Repair boilers"]


def test_a_description_without_lists_gives_its_sentences_about_the_hire():
    description = (
        "## About us\nAcme makes anvils. The selected candidate will repair boilers. "
        "Experience with steam is required."
    )
    assert asked(description=description) == ["Experience with steam is required", "Repair boilers"]


def test_alternatives_are_one_requirement():
    qualifications = (
        "- 1. A baccalaureate degree from an accredited college and two years of satisfactory "
        "experience in beekeeping; or\n- 2. Six years in an apiary."
    )
    assert asked(qualifications=qualifications) == [
        "A bachelor’s degree and two years of experience in beekeeping; or 6 years of related work"
    ]


def test_what_is_required_comes_before_what_is_preferred_and_then_the_duties(matcher):
    description = (
        "Weld gates and railings. Experience with aluminum is a plus. "
        "You must be able to read blueprints."
    )
    job = matcher.embed_job(Posting(title="Welder", description=description))
    assert prepared.asked(job) == [
        {"text": "Be able to read blueprints", "kind": "required"},
        {"text": "Experience with aluminum is a plus", "kind": "preferred"},
        {"text": "Weld gates and railings", "kind": "duty"},
    ]


def test_perks_are_not_requirements():
    dock, web = (" | ".join(requirements(job)).lower() for _, job in read_postings(PERKS))
    assert all(word in dock for word in ("unload", "lift", "forklift"))
    assert all(word in web for word in ("django", "review", "python", "postgresql", "degree"))
    assert not re.search("leave|pay|discount|gym|dental|courses|parking|freight", dock + web)


@pytest.mark.skipif(not data.SKILLSPAN.exists(), reason="../shared/data/skillspan is absent")
@pytest.mark.parametrize(("joiner", "right", "poor"), [("\n", 0.8, 6), (" ", 0.75, 12)])
def test_real_postings_requirements_are_mostly_right(joiner, right, poor):
    share, under_three = measure(data.skillspan_jobs("dev", joiner), "dev")
    assert share >= right
    assert under_three <= poor


def test_a_long_statement_stops_at_a_natural_break():
    duty = "Keep the hives of the north orchard healthy, including " + "feeding, " * 30
    assert asked(description=f"- {duty}") == ["Keep the hives of the north orchard healthy"]


def test_a_long_statement_with_no_break_shows_that_it_was_cut():
    [text] = asked(description="- " + "bee " * 200)
    assert text.endswith("bee…")
    assert len(text) <= MAX_LENGTH


def test_many_qualifications_leave_room_for_duties():
    found = asked(
        qualifications="\n".join(f"- Knowledge of engine {n}" for n in range(30)),
        description="\n".join(f"- Repair boiler {n}" for n in range(30)),
    )
    assert len(found) == MAX_REQUIREMENTS
    assert 4 <= sum(text.startswith("Repair") for text in found) <= 8


def test_duties_may_follow_their_heading_on_the_same_line():
    description = "Acme makes anvils.\nTYPICAL TASKS: Oils the bearings. Reads gauges."
    assert asked(description=description) == ["Oils the bearings", "Reads gauges"]


def test_only_the_lowest_grades_qualifications_are_asked_for():
    qualifications = (
        "For Assignment Level I: A master's degree in botany.\n"
        "To be appointed to Assignment Level II, candidates must have:\n- A doctorate in botany."
    )
    assert asked(qualifications=qualifications) == ["A master's degree in botany"]
