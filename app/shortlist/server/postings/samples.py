"""Fictional postings, so that a new installation has something to search."""

import tomllib
from datetime import date, timedelta
from importlib.resources import files
from typing import Any

from shortlist.server.postings.posting import Posting

NOTICE = "This is a sample posting. The employer and the job are fictional."


def sample_postings() -> list[Posting]:
    """The same jobs every time, dated back from today."""
    text = files("shortlist.server.postings").joinpath("samples.toml").read_text("utf-8")
    employers = tomllib.loads(text)["employer"]
    jobs = [(employer, job) for employer in employers for job in employer["job"]]
    return [_posting(number, *job) for number, job in enumerate(jobs, start=1)]


def _posting(number: int, employer: dict[str, Any], job: dict[str, Any]) -> Posting:
    reference = f"sample-{number:03}"
    # A stride of 17 days mixes the employers in any list that is sorted by date.
    posted = date.today() - timedelta(days=number * 17 % 50)
    location = job.get("location", employer["location"])
    pay_min, pay_max = map(float, job["pay"]) if "pay" in job else (None, None)
    description = [
        job["summary"],
        "## What you will do",
        _bullets(job["duties"]),
        "## About us",
        employer["about"],
        "## Benefits",
        _bullets(employer["benefits"]),
        NOTICE,
    ]
    return Posting(
        title=job["title"],
        reference=reference,
        employer=employer["name"],
        location=location,
        remote=location == "Remote",
        category=job.get("category", employer["category"]),
        employment_type=job.get("type", "Full-time"),
        pay_min=pay_min,
        pay_max=pay_max,
        pay_period=job.get("per", "year") if "pay" in job else None,
        currency="USD" if "pay" in job else "",
        posted=posted,
        closes=posted + timedelta(days=45) if number % 4 else None,
        url="" if "instructions" in employer else f"https://example.com/jobs/{reference}",
        description="\n".join(description),
        qualifications=_bullets(job["needs"]),
        preferred=_bullets(job["plus"]),
        instructions=employer.get("instructions", "").format(reference=reference),
    )


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
