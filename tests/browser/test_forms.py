"""Pages with no Python and no script: plain forms, which the server answers."""

import pytest

RESUME = "A fictional nurse.\nSix years on a surgical ward."


def reports(client):
    return [(r["kind"], r["value"]) for r in client.get("/api/me/export").json()["reports"]]


@pytest.fixture
def job(tab):
    return tab.open("/?q=nurse", python=False).jobs()[0]


def test_a_vote_is_saved_and_leads_back_to_its_row(tab, job, client):
    tab.press("Maybe", job=job)
    assert tab.url == f"/?q=nurse#job-{job}"
    assert tab.control("Maybe", job=job).get("aria-pressed") == "true"
    assert reports(client) == [("vote", "maybe")]


def test_each_change_of_mind_stands_and_a_second_press_takes_a_vote_back(tab, job, client):
    for name, expected in [("Yes", "yes"), ("No", "no"), ("Yes", "yes"), ("Yes", None)]:
        tab.press(name, job=job)
        assert client.get("/api/me").json()["votes"].get(job) == expected


def test_a_form_that_is_sent_twice_is_stored_once(job, client):
    for _ in range(2):
        assert client.post(f"/forms/vote?job={job}", data={"choice": "yes"}).status_code == 204
    assert reports(client) == [("vote", "yes")]


def test_the_carousel_goes_on_to_the_next_card(tab):
    first = tab.open("/carousel", python=False).jobs()
    tab.press("No")
    assert tab.jobs() not in ([], first)


def test_with_python_a_press_is_queued_and_no_form_is_sent(tab, job, client):
    tab.start_python()
    document = tab.document
    tab.press("Yes", job=job)
    assert (tab.document, reports(client)) == (document, [])
    tab.wait(60)
    assert reports(client) == [("vote", "yes")]


def test_a_resume_is_saved_but_not_over_one_that_came_meanwhile(tab, device, client):
    other = device.new_tab().open("/profile", python=False)
    tab.open("/profile", python=False).type("Résumé", RESUME)
    tab.press("Save")
    other.type("Résumé", "A fictional baker.")
    other.press("Save")
    assert (other.status, client.get("/api/profile").json()["resume"]) == (412, RESUME)


@pytest.mark.parametrize("fields", [{}, {"choice": "perhaps"}])
def test_a_form_that_makes_no_sense_is_refused(job, client, fields):
    assert client.post(f"/forms/vote?job={job}", data=fields).status_code == 422


def test_a_vote_from_a_browser_that_keeps_no_cookie_is_refused_not_lost(job, client):
    client.cookies.clear()
    assert client.post(f"/forms/vote?job={job}", data={"choice": "yes"}).status_code == 409


@pytest.mark.parametrize("referrer", ["https://a.example/", "https://a.example//b.example/", "//["])
def test_a_form_never_leads_to_another_site(job, client, referrer):
    headers = {"Referer": referrer, "Accept": "text/html"}
    url = f"/forms/vote?job={job}"
    reply = client.post(url, data={"choice": "no"}, headers=headers, follow_redirects=False)
    assert reply.headers["location"].partition("#")[0] == "/"


def test_a_page_that_is_only_fetched_is_no_view_and_its_image_is_one(tab, job, client):
    [image] = tab.open(f"/jobs/{job}", python=False).xpath("//noscript/img/@src")
    assert reports(client) == []
    for _ in range(2):
        client.get(image)
    assert reports(client) == [("view", None)]
