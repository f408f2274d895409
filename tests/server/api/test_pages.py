import json
import re
from html.parser import HTMLParser

import pytest
from sqlalchemy import select

from shortlist.screens.screen import reads_of
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.postings.posting import Posting
from shortlist.server.storage import tables
from tests.server.calls import A, B, batch, send, vote

MARKUP = '</script></textarea></title><img src=x onerror="go()"> data-action="x" $body'


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def boot(html):
    return json.loads(re.search(r'id="boot">(.*?)</script>', html)[1])


def ids(reply):
    return [job["id"] for job in reply.json()["jobs"]]


def test_the_first_screen_has_the_results_and_starts_their_scores(client, worker):
    html = client.get("/?q=nurse").text
    shown = [each["data-job-id"] for _, each in Tags(html).found if "data-job-id" in each]
    assert shown == ids(client.get("/api/search?q=nurse")) != []
    assert [job["id"] for job in boot(html)["replies"]["1"][1]["jobs"]] == shown
    worker.drain()
    assert client.get("/?q=nurse").text.count('data-score-state="ready"') == len(shown)


@pytest.mark.parametrize("path", ["/", f"/jobs/{A}", "/carousel", "/shortlist", "/profile"])
def test_no_control_that_needs_python_works_before_it(client, path):
    send(client, vote(client, A, "yes"))
    controls = [each for _, each in Tags(client.get(path).text).found if "data-action" in each]
    assert controls
    assert all(("disabled" in control) != ("data-early" in control) for control in controls)


def test_a_missing_job_is_a_404_page(client):
    reply = client.get("/jobs/no%20such%3Fjob")
    assert (reply.status_code, "No such job" in reply.text) == (404, True)


@pytest.mark.parametrize(
    "query", ["q=%ff%", "q=%00", "pages=x", "pages=99999", "pay=lots", "days=-1", "employer=%00"]
)
def test_any_query_gives_a_page(client, query):
    for path in ("/", "/carousel"):
        assert client.get(f"{path}?{query}").status_code == 200


@pytest.mark.parametrize("text", ["c++", '"', "AND", "🙂", "a* OR (b", "%", "\0", "'; --"])
def test_search_text_is_just_text(client, text):
    reply = client.get("/api/search", params={"q": text, "employer": text, "location": text})
    assert (reply.status_code, reply.json()["total"] < 100) == (200, True)


def test_markup_stays_text_on_every_page(client, database):
    fields = ["title", "employer", "location", "description", "qualifications", "instructions"]
    job = Posting(reference="1", url="javascript:go()", **dict.fromkeys(fields, MARKUP))
    import_postings(database, [(1, job)])
    client.put("/api/profile", json={"resume": MARKUP})
    assert "&lt;img src=x" in client.get("/carousel").text
    pages = [client.get("/carousel"), client.get("/", params={"q": MARKUP, "employer": MARKUP})]
    send(client, vote(client, "1", "yes"))
    pages += [client.get(path) for path in ("/", "/jobs/1", "/shortlist", "/profile")]
    for page in pages:
        for tag, attributes in Tags(page.text).found:
            assert tag != "img" or attributes["src"].startswith("/forms/")  # It counts a view.
            assert attributes.get("data-action") != "x"
            assert not attributes.get("href", "").startswith("javascript")
        assert boot(page.text)["session"]["has_resume"]


def test_a_jobs_nine_reads_travel_as_one_request(client):
    urls = list(reads_of(A).values())
    parts = batch(client, *urls).json()["responses"]
    assert len(set(urls)) == 9
    assert [(p["status"], p["body"]) for p in parts] == [(200, client.get(u).json()) for u in urls]


def test_pages_of_results_hold_every_job_once(client):
    pages = [ids(client.get(f"/api/search?page={page}")) for page in range(1, 7)]
    assert [len(page) for page in pages] == [20] * 5 + [0]
    assert len({job for page in pages for job in page}) == 100


def test_hourly_and_annual_pay_filter_alike_but_for_jobs_with_no_yearly_pay(client, database):
    def found(query):
        pages = (client.get(f"/api/search?{query}&page={page}") for page in range(1, 6))
        return [job for page in pages for job in ids(page)]

    jobs = tables.jobs.c
    with database.read() as connection:
        part_time = select(jobs.id).filter_by(pay_period="hour", annual_min=None, annual_max=None)
        unknown = set(connection.scalars(part_time))
    hourly, annual = found("pay=40&per=hour"), found("pay=83200")
    assert [job for job in hourly if job not in unknown] == annual
    assert 0 < len(annual) < len(hourly) < 100


def test_the_carousel_deals_every_open_unvoted_job_once(client):
    send(client, vote(client, A, "no"), vote(client, B, None))
    dealt = []
    while hand := ids(client.get("/api/carousel", params={"exclude": ",".join(dealt)})):
        dealt += hand
    still_open = client.get("/api/search?open=1").json()["total"]
    assert len(dealt) == len(set(dealt)) == still_open - 1 < 99
    assert A not in dealt


@pytest.mark.parametrize(
    ("asked_by", "encoding"),
    [("none", "gzip"), ("same-origin", "gzip"), ("same-site", None), ("cross-site", None)],
)
def test_a_page_is_compressed_unless_another_site_asked_for_it(client, asked_by, encoding):
    reply = client.get("/?q=nurse", headers={"Sec-Fetch-Site": asked_by})
    assert reply.headers.get("Content-Encoding") == encoding
    assert boot(reply.text)["session"]["key"]


def test_a_page_is_not_compressed_if_the_browser_does_not_say_who_asked(client):
    assert "Content-Encoding" not in client.get("/?q=nurse").headers
