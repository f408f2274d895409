"""A JSON Resume (jsonresume.org) written out as a résumé's lines."""

import json
from collections.abc import Iterator
from typing import Any

from shortlist.server.resumes.text import UnreadableResume

MAX_VALUES = 50_000
"""Counted by their brackets and commas. Parsed, each takes many times its size in the file."""

# For each section, the keys that make up an entry's first line.
_SECTIONS = {
    "work": ("position", "name", "company", "location"),
    "volunteer": ("position", "organization"),
    "projects": ("name", "roles", "entity"),
    "education": ("studyType", "area", "institution", "score"),
    "certificates": ("name", "issuer"),
    "awards": ("title", "awarder"),
    "publications": ("name", "publisher"),
    "skills": ("name", "level"),
    "languages": ("language", "fluency"),
    "interests": ("name",),
    "references": ("name",),
}


def read_json_resume(text: str) -> str:
    if sum(map(text.count, "[{,")) > MAX_VALUES:
        raise UnreadableResume("This JSON file holds far more than a résumé. Use a smaller one.")
    try:
        resume = json.loads(text, strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise UnreadableResume(
            f"This JSON file has a mistake at line {error.lineno}. Correct it and try again."
        ) from error
    except RecursionError:
        resume = None
    if not isinstance(resume, dict) or not resume.keys() & {"basics", *_SECTIONS}:
        raise UnreadableResume(
            'This JSON file is not a JSON Resume: it has no "basics", "work" or "skills".'
        )
    return "\n".join(_lines(resume))


def _lines(resume: dict[str, Any]) -> Iterator[str]:
    for basics in _entries(resume.get("basics")):
        yield from _texts(basics, "name", "label")
        contact = _texts(basics, "email", "phone", "url")
        for place in _entries(basics.get("location")):
            contact += _texts(place, "city", "region", "countryCode")
        yield ", ".join(contact)
        yield from _texts(basics, "summary")
    for section, keys in _SECTIONS.items():
        entries = _entries(resume.get(section))
        bare = _texts(resume, section)
        if entries or bare:
            yield from ("", section.capitalize(), *bare)
        for entry in entries:
            yield _first_line(entry, keys)
            yield from _texts(entry, "description", "summary", "reference")
            yield from (f"- {line}" for line in _texts(entry, "highlights", "courses"))


def _first_line(entry: dict[str, Any], keys: tuple[str, ...]) -> str:
    line = ", ".join(_texts(entry, *keys))
    if dates := _texts(entry, "startDate", "endDate", "date", "releaseDate"):
        ongoing = entry.get("startDate") and not entry.get("endDate")
        line += f" ({' to '.join([*dates, 'present'] if ongoing else dates)})"
    return ": ".join(filter(None, [line, ", ".join(_texts(entry, "keywords"))]))


def _entries(value: Any) -> list[dict[str, Any]]:
    return [each for each in _listed(value) if isinstance(each, dict)]


def _texts(entry: dict[str, Any], *keys: str) -> list[str]:
    values = (each for key in keys for each in _listed(entry.get(key)))
    return [value.strip() for value in values if isinstance(value, str) and value.strip()]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
