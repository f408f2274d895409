"""What was understood of a person, laid out for them to correct."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import questions
from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from shortlist.contract.facts import Facts, Position
    from shortlist.contract.visitors import Profile
    from shortlist.screens.questions import Entry

UNKNOWN = ("", "Not stated")
LEVELS = [
    UNKNOWN,
    ("student", "Student"),
    ("entry", "Entry level"),
    ("mid", "Mid level"),
    ("senior", "Senior"),
    ("director", "Director"),
    ("executive", "Executive"),
]
DEGREES = [
    UNKNOWN,
    ("none", "None"),
    ("school", "High school"),
    ("associate", "Associate"),
    ("bachelor", "Bachelor’s"),
    ("master", "Master’s"),
    ("doctor", "Doctorate"),
]
SHOWN_TITLES = 5


def panel(profile: Profile, facts: Facts, entries: dict[str, Entry]) -> Html:
    def names(field: str, label: str, values: list[str] | None, example: str) -> Html:
        none = h("p.quiet", "None") if values == [] else None
        return questions.listing(
            field, label, questions.chips(values or []) or none, entries[field], example
        )

    years = "" if facts["years"] is None else f"{facts['years']:g}"
    countries = [profile["countries"].get(code, code) for code in facts["citizen_of"] or []] or None
    titles = [_job(title, profile["positions"]) for title in (facts["titles"] or [])[:SHOWN_TITLES]]
    return h(
        "section.panel",
        h("h2", "What we understood" if profile["resume"] else "About you"),
        h(
            "p.quiet",
            "Correct anything that is wrong. Your scores and blockers follow from this.",
        ),
        questions.listing(
            "titles",
            "Recent jobs",
            h("ul.held", titles) if titles else None,
            entries["titles"],
            "Add a job title",
        ),
        h(
            "div.across",
            questions.labelled(
                "years",
                "Years of work",
                questions.text_box(
                    "years", entries["years"], years, inputmode="decimal", placeholder=UNKNOWN[1]
                ),
                questions.note("years", entries["years"]),
            ),
            questions.labelled(
                "level",
                "Level",
                questions.menu("level", LEVELS, facts["level"] or "", data_action="pick"),
            ),
            questions.labelled(
                "degree",
                "Degree",
                questions.menu("degree", DEGREES, facts["degree"] or "", data_action="pick"),
            ),
        ),
        names("licences", "Licences", facts["licences"], "Add a licence"),
        names("skills", "Skills and certificates", facts["skills"], "Add a skill"),
        names("languages", "Languages", facts["languages"], "Add a language"),
        names("citizen_of", "Citizen of", countries, "Add a country"),
        questions.yes_or_no("clearance", "Security clearance", facts["clearance"]),
    )


def _job(title: str, positions: list[Position]) -> Html:
    held = [job for job in positions if job["title"] == title]
    details = []
    for job in held[:2]:
        start, end = (job["start"] or "")[:4], (job["end"] or "now")[:4]
        years = start and (start if start == end else f"{start}–{end}")
        details.append(", ".join([part for part in (job["employer"], years) if part]))
    return h("li", questions.remover(title), h("span.quiet.small", "; ".join(details)))
