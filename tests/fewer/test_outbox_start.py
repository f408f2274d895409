from fewer import Outbox
from fewer.testing import FakeBrowser


def test_a_report_made_as_the_page_starts_waits_for_its_lane():
    browser = FakeBrowser()
    Outbox(browser.open(), "/reports").add("view", 1)
    browser.clock.advance(6)
    assert [round(exchange.time) for exchange in browser.exchanges] == [5]


def test_a_callback_about_leftovers_can_use_its_outbox():
    browser, counts = FakeBrowser(), []
    Outbox(browser.open(), "/reports").add("view", 1)
    browser.tabs[0].crash()
    outbox = Outbox(
        browser.open(), "/reports", on_change=lambda *_: counts.append(outbox.waiting())
    )
    browser.clock.advance()
    assert [len(waiting) for waiting in counts] == [1]


def test_two_apis_with_the_same_path_have_separate_queues():
    browser = FakeBrowser()
    one, other = browser.open(), browser.open()
    one.base_url, other.base_url = "https://one.example", "https://other.example"
    Outbox(one, "/reports").add("view", 1)
    assert Outbox(other, "/reports").waiting() == []
