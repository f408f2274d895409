import json
from datetime import date

import pytest

from shortlist.server.postings.posting import Posting

LISTED = {
    "id": "744",
    "name": "Cook",
    "refNumber": "REF1",
    "company": {"identifier": "AcmeFoods", "name": "Acme Foods"},
    "releasedDate": "2026-01-05T10:00:00.000Z",
    "location": {"city": "Leeds", "country": "gb", "remote": False, "hybrid": True},
    "department": {},
    "function": {"id": "production", "label": "Production"},
    "typeOfEmployment": {"id": "permanent", "label": "Full-time"},
    "ref": "https://api.smartrecruiters.com/v1/companies/AcmeFoods/postings/744",
}


def test_a_smartrecruiters_list_links_to_each_jobs_page(read):
    assert read({"offset": 0, "limit": 100, "totalFound": 1, "content": [LISTED]}) == [
        Posting(
            reference="744",
            title="Cook",
            employer="Acme Foods",
            location="Leeds, GB",
            hybrid=True,
            category="Production",
            employment_type="Full-time",
            posted=date(2026, 1, 5),
            url="https://jobs.smartrecruiters.com/AcmeFoods/744",
        )
    ]


def test_a_smartrecruiters_posting_has_its_texts_and_pay(read):
    texts = {
        "companyDescription": "<p>We make soup.</p>",
        "jobDescription": "<p>Stir it.</p>",
        "qualifications": "<ul><li>A spoon</li></ul>",
        "additionalInformation": "",
    }
    [job] = read(
        LISTED
        | {
            "jobAd": {"sections": {key: {"title": key, "text": texts[key]} for key in texts}},
            "location": {"fullLocation": "Leeds, , United Kingdom", "remote": True},
            "compensation": {"min": 2000, "max": 2500, "currency": "GBP", "period": "MONTHLY"},
            "active": False,
        }
    )
    assert job.description == "Stir it.\n## About the employer\nWe make soup."
    assert (job.qualifications, job.location) == ("- A spoon", "Leeds, United Kingdom")
    assert (job.pay_min, job.pay_max, job.pay_period, job.currency) == (2000, 2500, "month", "GBP")
    assert job.remote
    assert job.withdrawn


@pytest.mark.parametrize(
    ("ashby", "lever", "period"),
    [
        ("1 HOUR", "per-hour-wage", "hour"),
        ("1 DAY", "per-day-wage", "day"),
        ("1 WEEK", "per-week-salary", "week"),
        ("2 WEEK", "bi-week-salary", "fortnight"),
        ("0.5 MONTH", "semi-month-salary", "half-month"),
        ("1 MONTH", "per-month-salary", "month"),
        ("2 MONTH", "bi-month-salary", None),
        ("1 YEAR", "per-year-salary", "year"),
        ("1 TIME", "one-time", None),
    ],
)
def test_every_interval_of_a_board_is_understood(read, ashby, lever, period):
    salary = {"compensationType": "Salary", "interval": ashby, "minValue": 900}
    jobs = [
        {"title": "Cook", "isListed": True, "compensation": {"summaryComponents": [salary]}},
        {"text": "Cook", "lists": [], "salaryRange": {"min": 900, "interval": lever}},
    ]
    assert [(job.pay_min, job.pay_period) for job in read(jobs)] == [(900, period)] * 2


@pytest.mark.parametrize("odd", [None, 7, "x", [], [None], {"name": []}, [[{"label": 1}]]], ids=str)
def test_a_boards_key_may_hold_anything(read, odd):
    keys = (
        "lists pay_input_ranges secondaryLocations compensation jobAd location company jobLocation"
    )
    assert read([{"title": "Cook", **dict.fromkeys(keys.split(), odd)}])[0].title == "Cook"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda graph: graph,
        lambda graph: [graph],
        lambda graph: f"{json.dumps(graph)}\n{json.dumps({'@graph': []})}",
        lambda graph: (
            '<html><script type="application/ld+json">{broken</script>'
            f'<script type="application/ld+json">//<![CDATA[\n{json.dumps(graph)}\n//]]></script>'
        ),
    ],
    ids=["alone", "list", "lines", "page"],
)
def test_a_posting_may_point_to_an_employer_that_comes_after_it(read, wrap):
    job = {"@type": "JobPosting", "title": "Cook", "hiringOrganization": {"@id": "#us"}}
    graph = {"@graph": [job, {"@type": "Organization", "@id": "#us", "name": "Acme"}]}
    assert read(wrap(graph)) == [Posting(title="Cook", employer="Acme")]
