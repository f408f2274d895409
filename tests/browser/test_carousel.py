"""The Carousel's rules, in a whole tab."""

import pytest

from shortlist.screens.carousel import REFILL_AT


@pytest.fixture
def tab(tab):
    return tab.open("/carousel")


def saved_votes(tab):
    tab.wait(60)
    return tab.device.http.get("/api/me").json()["votes"]


def test_a_button_a_key_and_a_swipe_each_vote_on_the_card_shown(tab):
    expected = {}
    for choice, act in [
        ("maybe", lambda job: tab.press("Maybe")),
        ("yes", lambda job: tab.key("ArrowRight")),
        ("no", lambda job: tab.drag("face-" + job, -200)),
    ]:
        [job] = tab.jobs()
        act(job)
        expected[job] = choice
    assert len(expected) == 3
    assert saved_votes(tab) == expected


def test_a_held_key_a_shortcut_and_a_short_drag_are_no_votes(tab):
    [job] = tab.jobs()
    tab.key("y", repeat=True)
    tab.key("n", shortcut=True)
    tab.drag("face-" + job, 40)
    assert (tab.jobs(), saved_votes(tab)) == ([job], {})


def test_a_double_click_is_one_vote(tab):
    [job] = tab.jobs()
    tab.press("Yes")
    tab.press("Yes", clicks=2)
    assert saved_votes(tab) == {job: "yes"}


def test_undo_brings_back_cards_newest_first_and_takes_back_their_votes(tab):
    shown = []
    for _ in range(2):
        shown += tab.jobs()
        tab.key("y")
    assert len(saved_votes(tab)) == 2
    for job in reversed(shown):
        tab.press("Undo")
        assert tab.jobs() == [job]
    assert saved_votes(tab) == {}


def test_every_job_is_shown_once_although_no_vote_has_been_saved_yet(tab):
    shown = []
    while tab.jobs():
        shown += tab.jobs()
        tab.key("n")
    assert len(set(shown)) == len(shown) > 2 * REFILL_AT
    assert "That is every job" in tab.text()
    assert saved_votes(tab).keys() == set(shown)


def test_voting_goes_on_offline_and_more_cards_come_with_the_network(tab, device):
    device.set_online(False)
    shown = []
    while tab.jobs():
        shown += tab.jobs()
        tab.key("y")
    assert "No more cards for now" in tab.text()
    device.set_online(True)
    assert saved_votes(tab).keys() == set(shown)
    assert tab.jobs()[0] not in shown


def test_a_vote_in_another_tab_takes_the_card_away(tab, device):
    [job] = tab.jobs()
    device.new_tab().open(f"/jobs/{job}").press("Yes")
    assert tab.jobs() not in ([], [job])


def test_a_queued_vote_keeps_its_card_away_after_a_reload(tab, device):
    [job] = tab.jobs()
    tab.key("y")
    device.browser.kill()
    tab.host = None
    tab.reload()
    assert tab.jobs() not in ([], [job])


@pytest.mark.parametrize("second", ["ArrowRight", "n"])
def test_a_key_that_comes_too_soon_after_a_vote_decides_no_unseen_card(tab, second):
    [job] = tab.jobs()
    tab.key("ArrowRight")
    tab.key(second, after=0.06)
    assert saved_votes(tab) == {job: "yes"}


def test_undo_outlasts_a_look_at_the_next_job(tab):
    [job] = tab.jobs()
    tab.key("y")
    tab.press(tab.text("link-" + tab.jobs()[0]))
    tab.back()
    tab.press("Undo")
    assert (tab.jobs(), saved_votes(tab)) == ([job], {})


def test_an_undo_reaches_another_tab_with_no_network(tab, device):
    other, [job] = device.new_tab().open("/carousel"), tab.jobs()
    device.set_online(False)
    tab.key("y")
    assert other.jobs() not in ([], [job])
    tab.key("u")
    assert other.jobs() == tab.jobs() == [job]


def test_an_undo_reaches_a_tab_that_opened_from_the_offline_copy(tab, device):
    device.service_workers = True
    [job] = tab.open("/carousel").jobs()
    tab.wait(5)
    device.set_online(False)
    tab.key("y")
    other = device.new_tab().open("/carousel")
    assert other.jobs() not in ([], [job])
    tab.key("u")
    assert other.jobs() == [job]


def test_the_first_choice_asks_the_browser_once_to_keep_its_storage(tab):
    assert tab.document.persist_requests == 0
    for _ in range(2):
        tab.key("y")
    assert tab.document.persist_requests == 1


def test_a_search_with_no_cards_offers_all_jobs_and_not_the_choices_made(tab):
    tab.open("/carousel?q=zzzzqq")
    assert "no open job left" in tab.text()
    assert "See what you chose" not in tab.text()
