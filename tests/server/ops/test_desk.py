"""The hiring desk's news, and what it does to an employer's presence."""

import time
from datetime import datetime

import pytest
from sqlalchemy import select, update

from shortlist.server import presence
from shortlist.server.ops import desk
from shortlist.server.storage.tables import jobs, reports
from tests.server.calls import A, problem, report, send, vote
from tests.server.ops.operating import SIMULATED, signed_in, text_of


@pytest.fixture
def operator(new_client, database):
    return signed_in(new_client(), database)


@pytest.fixture
def employer(site, database):
    """Job A's, which alone has this name."""
    named = {"employer": "A & <b>Sons</b>", "employer_key": "a & <b>sons</b>", "title": "<i>Cook"}
    with database.write() as connection:
        connection.execute(update(jobs).filter_by(id=A).values(named))
    return named["employer_key"]


def news(operator, employer, since=0, **params):
    params |= {"employer": employer, "since": since}
    return operator.post("/ops/desk/news", params=params)


def kinds(reply):
    return [arrival["kind"] for arrival in reply.json()["arrivals"]]


def test_a_desk_has_its_employers_views_and_yes_votes_and_no_visitor(
    client, new_client, operator, employer
):
    sent = [report(client, "view", 1, job=A), vote(client, A, "yes", 2), vote(client, A, "no", 1)]
    sent += [report(client, "applied", job=A, applied=True), vote(client, "sample-050", "yes")]
    send(client, *sent)
    robot = new_client()
    robot.get("/api/me", headers=SIMULATED)
    send(robot, vote(robot, A, "yes"))

    reply = news(operator, employer)
    assert kinds(reply) == ["view", "vote"]
    assert kinds(news(operator, employer, visitors="simulated")) == ["vote"]
    assert not [r for r in sent if r["id"] in reply.text or r["owner"] in reply.text]
    assert "&lt;i&gt;Cook" in reply.text


def test_a_visitor_adds_one_yes_to_a_job_and_none_if_they_end_on_no(
    client, new_client, operator, employer, database
):
    for visitor, presses in ((client, "yes no yes yes no"), (new_client(), "yes maybe yes")):
        send(visitor, *(vote(visitor, A, choice, at) for at, choice in enumerate(presses.split())))
    reply = news(operator, employer)
    assert (kinds(reply), reply.json()["votes"]) == (["vote"], 1)
    with database.write() as connection:
        connection.execute(update(reports).values(received=time.time() - 60))
    assert "Yes votes 1 since" in text_of(operator.get("/ops/desk", params={"employer": employer}))


def test_an_entry_says_on_which_day_it_came(client, operator, employer, database):
    send(client, report(client, "view", job=A))
    with database.write() as connection:
        connection.execute(update(reports).values(received=datetime(2024, 3, 5, 23).timestamp()))
    assert "5 Mar, 23:00:00" in news(operator, employer).text


def test_the_page_has_the_past_day_and_the_news_has_the_rest(client, operator, employer, database):
    send(client, *(report(client, "view", at, job=A) for at in (1, 2, 3)))
    with database.write() as connection:
        for at, age in ((1, desk.HISTORY + 60), (2, 60), (3, -60)):
            connection.execute(update(reports).filter_by(at=at).values(received=time.time() - age))
    page = operator.get("/ops/desk", params={"employer": employer})
    assert "A & <b>Sons</b>" in text_of(page)
    assert "Views 1 since" in text_of(page)
    since = page.text.partition('data-since="')[2].partition('"')[0]
    assert kinds(news(operator, employer, since)) == ["view"]


def test_news_that_is_too_long_goes_on_in_the_next(client, operator, employer, monkeypatch):
    monkeypatch.setattr(desk, "MOST_NEWS", 3)
    for _ in range(4):
        send(client, report(client, "view", job=A))
    first = news(operator, employer).json()
    second = news(operator, employer, first["since"]).json()
    assert len(first["arrivals"]) == 3
    assert len({each["key"] for each in first["arrivals"] + second["arrivals"]}) == 4


def test_an_employer_is_online_while_their_desk_asks(client, operator, employer, monkeypatch):
    start = time.time()

    def online_at(seconds, asking=False):
        monkeypatch.setattr(time, "time", lambda: start + seconds)
        if asking:
            news(operator, employer)
        return client.get(f"/api/jobs/{A}").json()["online"]

    news(operator, employer, visitors="simulated")
    assert not online_at(0)
    assert online_at(0, asking=True)
    assert online_at(5, asking=True)
    assert online_at(4 + presence.LASTS)
    assert not online_at(6 + presence.LASTS)


def test_employers_are_found_by_any_text(operator, employer, database):
    with database.read() as connection:
        other = connection.scalar(select(jobs.c.employer).filter_by(id="sample-050"))
    assert other in text_of(operator.get("/ops/desks"))
    found = text_of(operator.get("/ops/desks", params={"q": "<B>SÖNS"}))
    assert ("A & <b>Sons</b> 1 job" in found, other in found) == (True, False)
    assert "No employer by that name" in operator.get("/ops/desks?q=%25").text
    assert operator.get("/ops/desk?employer=nobody").status_code == 404
    assert "employer" in problem(operator.get("/ops/desk?employer=%00"), 422)
    assert "since" in problem(news(operator, employer, "nan"), 422)
