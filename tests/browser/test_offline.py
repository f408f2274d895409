"""Whole tabs with no network, on the copy that an earlier tab kept."""

import pytest

from fewer import Response
from shortlist.browser.offline import PREFIX


@pytest.fixture
def kept(tab, device):
    """The job on the shortlist of a visitor who has been here before."""
    device.service_workers = True
    job = tab.open("/?q=nurse").jobs()[0]
    tab.press("Yes", job=job)
    tab.wait(120)
    return job


def offline_tab(device, url):
    for host in list(device.browser.tabs):
        host.close()
    device.set_online(False)
    return device.new_tab().open(url)


def test_fifty_cards_can_be_voted_on_and_each_vote_arrives_once(device, client, kept):
    tab, shown = offline_tab(device, "/carousel"), []
    while tab.jobs():
        shown += tab.jobs()
        tab.key("n")
    assert len(set(shown)) == len(shown) == 50
    assert "That is every job" not in tab.text()
    device.set_online(True)
    tab.wait(60)
    reports = client.get("/api/me/export").json()["reports"]
    assert sorted(report["job"] for report in reports) == sorted([*shown, kept])


def test_the_shortlist_and_its_jobs_open(device, client, kept):
    posting = client.get(f"/api/jobs/{kept}").json()
    tab = offline_tab(device, "/shortlist")
    tab.press(posting["title"], job=kept)
    assert posting["description"].split("\n")[0] in tab.text()
    assert tab.control("Yes").get("aria-pressed") == "true"
    assert (tab.text() + tab.text("status")).count("could not be reached") == 1


def test_a_card_that_was_copied_before_its_score_gets_it_later(tab, device, worker, kept):
    [card] = tab.open("/carousel").jobs()
    tab.wait(1)
    worker.drain()
    tab.press("Yes")
    tab.wait(120)
    assert "Score out of 100" in offline_tab(device, f"/jobs/{card}").text()


def test_a_page_that_opens_from_the_copy_says_that_the_server_is_out_of_reach(device, kept):
    assert "could not be reached" in offline_tab(device, "/shortlist").text("status")


def test_choices_saved_since_the_copy_was_made_are_in_it(tab, device, kept):
    [card] = tab.open("/carousel").jobs()
    tab.press("Maybe")
    tab.open("/?q=nurse").press("No", job=kept)
    tab.wait(10)
    assert not tab.app.client.unsaved
    tab = offline_tab(device, "/shortlist")
    assert tab.jobs() == [card]
    tab.press("Carousel")
    assert tab.jobs() not in ([], [card])


def test_what_was_missing_is_read_when_the_network_returns(device, kept):
    tab = offline_tab(device, f"/jobs/{kept}")
    assert "More from this employer" not in tab.text()
    device.set_online(True)
    tab.wait(1)
    assert "More from this employer" in tab.text()
    assert tab.text("status") == ""


def test_once_the_server_is_back_the_next_page_comes_from_it(device, kept):
    tab = offline_tab(device, "/shortlist")
    cached = tab.document
    tab.press("Carousel")
    assert tab.document is cached
    device.set_online(True)
    tab.wait(1)
    tab.press("Shortlist")
    assert (tab.document is cached, tab.jobs()) == (False, [kept])


def test_deleting_everything_leaves_nothing_of_the_visitor_in_the_browser(tab, device, kept):
    visitor = tab.app.tab.state.session["id"]
    assert visitor in str(device.browser.mirrored)
    tab.open("/profile").press("Delete my data")
    tab.press("Delete everything")
    tab.wait(120)
    assert visitor not in str(
        [each for each in device.browser.mirrored.items() if PREFIX in each[0]]
    )
    assert offline_tab(device, "/shortlist").jobs() == []


def test_the_next_visitor_is_not_shown_the_last_ones_shortlist(tab, device, new_device, kept):
    link = new_device().new_tab().open("/profile").control("private link").get("href")
    tab.open(link).press("Switch")
    assert offline_tab(device, "/shortlist").jobs() == []


def test_the_service_workers_page_is_the_same_for_everybody(client, new_client, kept):
    mine, theirs = client.get("/offline"), new_client().get("/offline")
    assert mine.text == theirs.text
    assert "set-cookie" not in theirs.headers


def test_a_page_that_starts_leaves_a_fresh_copy_alone(tab, device, kept):
    before = len(device.browser.exchanges)
    tab.open("/profile").wait(120)
    assert "/api/offline" not in [each.request.url for each in device.browser.exchanges[before:]]


@pytest.mark.parametrize("status", [502, 521, 522, 523, 530])
def test_the_copy_is_used_when_a_gateway_cannot_reach_the_server(tab, device, kept, status):
    device.answer = lambda request: Response(status)
    tab.press("Shortlist", within="navigation")
    assert tab.jobs() == [kept]


def test_the_page_for_pasting_tells_of_the_outage_at_its_top(device, kept):
    assert "could not be reached" in offline_tab(device, "/paste").text("status")
