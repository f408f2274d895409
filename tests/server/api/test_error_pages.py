"""What a person sees at an address that is mistyped, or cannot be served."""

import pytest

from shortlist.server.settings import Settings
from tests.server.calls import A, problem
from tests.server.ops.operating import signed_in, text_of

NAVIGATING = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}


def page_text(reply, status):
    assert reply.status_code == status
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src" in reply.headers["content-security-policy"]
    return text_of(reply)


def test_an_address_that_is_nearly_right_leads_to_its_page(client):
    for typed, meant in [
        ("/search?q=night+nurse", "/?q=night+nurse"),
        ("/jobs", "/"),
        (f"/jobs/{A}/", f"/jobs/{A}"),
        ("/jobs/a%3Fb/", "/jobs/a%3Fb"),
        ("/shortlist/", "/shortlist"),
    ]:
        assert client.get(typed, follow_redirects=False).headers.get("location") == meant


def test_an_unknown_address_is_a_page_for_people_and_a_problem_for_scripts(client):
    for path in ("/nothing", f"/jobs/{A}/more", "/ops/nothing", "/static/nothing"):
        assert "Search for jobs" in page_text(client.get(path, headers=NAVIGATING), 404)
        assert problem(client.get(path), 404)
    assert client.head("/nothing", headers=NAVIGATING).status_code == 404


def test_a_refusal_is_a_page_that_names_its_cause_as_text(client, database):
    reply = client.get("/", headers=NAVIGATING | {"Host": "<b>"})
    assert "does not answer to the Host '<b>'" in page_text(reply, 400)
    reply = signed_in(client, database).get("/ops?visitors=all", headers=NAVIGATING)
    assert "visitors" in page_text(reply, 422)


@pytest.mark.parametrize("settings", [Settings(rate=0.1)])
def test_a_page_past_the_rate_limit_says_to_wait(client):
    for _ in range(2):
        reply = client.get("/", headers=NAVIGATING)
    assert "Wait a moment" in page_text(reply, 429)
    assert "retry-after" in reply.headers
