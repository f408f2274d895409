from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shortlist.server.postings.pasted import read_pasted
from shortlist.server.postings.posting import UnreadableFile

TEXT = """
Pastry Cook at Café Zoë
Location: Leeds (Hybrid)
Salary: £14 - £16 an hour
Deadline: 01/02/2026

Requirements:
• Two years of baking
"""
PAGE = """<!doctype html><title>Jobs | Acme</title>
<link rel="canonical" href="https://example.org/7"><body><nav>Sign in</nav>
<main><h1>Pastry Cook</h1><p><b>Location:</b> Leeds</p><h2>You need</h2><ul><li>An oven</ul>
<button>Apply</button><script>go()</script></main><footer>Cookies</footer>"""


@pytest.mark.parametrize(
    "content", [TEXT, TEXT.replace("\n", "\r\n").encode("utf-16")], ids=["text", "bytes"]
)
def test_text_gives_its_first_line_and_its_labelled_lines(content):
    job = read_pasted(content)
    assert (job.title, job.employer, job.hybrid) == ("Pastry Cook", "Café Zoë", True)
    assert (job.pay_min, job.pay_max, job.pay_period, job.currency) == (14, 16, "hour", "GBP")
    assert job.description.endswith("## Requirements\n- Two years of baking")


def test_a_date_with_two_readings_stays_as_words():
    job = read_pasted(TEXT)
    assert job.closes is None
    assert "Deadline: 01/02/2026" in job.description


def test_what_the_person_typed_overrules_the_text_and_loses_none_of_it():
    job = read_pasted("We bake bread.\nJoin us.", title="Baker", employer="Rye", url="javascript:x")
    assert (job.title, job.employer, job.url) == ("Baker", "Rye", "")
    assert job.description == "We bake bread.\nJoin us."


def test_a_page_gives_the_posting_marked_up_in_it():
    job = read_pasted(Path(__file__).with_name("files").joinpath("saved-page.html").read_bytes())
    assert (job.title, job.employer, job.remote) == ("Indexer", "Inkwell", True)
    assert job.description == "Work as our indexer."


def test_a_page_without_markup_gives_its_main_part():
    job = read_pasted(PAGE.encode())
    assert (job.title, job.location) == ("Pastry Cook", "Leeds")
    assert job.url == "https://example.org/7"
    assert job.description == "Location: Leeds\n## You need\n- An oven"


TWO_JOBS = '[{"@type": "JobPosting", "title": "Cook"}, {"@type": "JobPosting", "title": "Vet"}]'
REFUSED = {
    "title is unclear": "We bake bread. " * 20,
    "no description": "Baker",
    "only an address": "https://example.org/jobs/7",
    "over 200,000 characters": "Baker\n" + "bread " * 40_000,
    "neither a web page nor text": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "several jobs": f'<script type="application/ld+json">{TWO_JOBS}</script>',
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_not_one_job_is_refused_with_the_cause(message):
    with pytest.raises(UnreadableFile, match=message):
        read_pasted(REFUSED[message])


PIECES = [
    "<html>",
    "<h1>",
    "<main>",
    "</p>",
    "Cook",
    " at ",
    "\n",
    "Pay: ",
    "$1.250",
    "\0",
    "\ud800",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_anything_pasted_is_a_storable_job_or_is_refused(text):
    try:
        job = read_pasted(text)
    except UnreadableFile:
        return
    assert job.title
    assert (job.title + job.employer + job.description.replace("\n", "")).isprintable()
