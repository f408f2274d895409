"""What fits on the first screen, and the main journey by keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.e2e.visitor import both_runtimes

WHOLLY_SHOWN = (
    """rows => rows.filter(row => row.getBoundingClientRect().bottom <= innerHeight).length"""
)
FILTERED = "/?q=experience&location=Columbus%2C+OH&km=1000&type=full-time&pay=30000"


@pytest.mark.parametrize(("width", "height", "least"), [(1280, 800, 5), (390, 750, 3)])
def test_results_show_with_no_scrolling_and_with_filters_set(visit, site, width, height, least):
    visitor = visit(site, viewport={"width": width, "height": height})
    for resume in ("", "Registered nurse on a hospital ward."):
        visitor.context.request.put(site.url + "/api/profile", data={"resume": resume})
        for path in ("/", FILTERED):
            page = visitor.open(path)
            visitor.scores()
            assert page.evaluate("scrollY") == 0
            assert page.locator("[data-job-id]").evaluate_all(WHOLLY_SHOWN) >= least, (resume, path)


def test_on_a_phone_a_filter_that_is_on_is_in_sight(visit, site):
    page = visit(site, viewport={"width": 390, "height": 750}).open("/?open=1")
    expect(page.get_by_label("Still open")).to_be_in_viewport(ratio=1)


def test_on_a_phone_a_jobs_text_begins_on_the_first_screen_and_its_reasons_are_a_tap_away(
    visit, site
):
    visitor = visit(site, viewport={"width": 390, "height": 750})
    page = visitor.open("/?q=nurse")
    visitor.scores()
    page.locator("[data-job-id] a").first.click()
    first_words = page.locator("[data-panel=posting] > p").first.bounding_box()
    assert first_words["y"] + 48 < page.locator(".lead > .actions").bounding_box()["y"] < 750
    expect(page.locator(".beside")).to_be_hidden()
    page.get_by_role("link", name="Why this score").click()
    expect(page.get_by_role("heading", name="Why this score")).to_be_in_viewport()


@both_runtimes
def test_by_keyboard_alone_a_person_searches_filters_reads_and_votes(visit, site):
    visitor = visit(site, viewport={"width": 1280, "height": 800})
    page = visitor.open("/")
    keyboard = page.keyboard

    def tab_to(control):
        for _ in range(60):
            keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        raise AssertionError(f"Tab never reaches {control}")

    keyboard.press("/")
    keyboard.type("nurse")
    tab_to(page.get_by_label("Still open"))
    keyboard.press("Space")
    expect(page.get_by_role("heading", name="for “nurse”")).to_be_visible()
    assert page.url == site.url + "/?q=nurse&open=1"
    expect(page.get_by_label("Still open")).to_be_focused()
    jobs = list(visitor.scores())

    for key in ("j", "n", "j", "Enter"):
        keyboard.press(key)
    page.locator("#posting-" + jobs[1]).wait_for()
    expect(page.locator(".beside li")).to_have_count(len(jobs))
    for job in jobs[2:]:
        keyboard.press("j")
        page.locator("#posting-" + job).wait_for()
    expect(page.locator("#beside-" + jobs[-1])).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    keyboard.press("y")
    keyboard.press("Escape")
    expect(page.locator("#link-" + jobs[-1])).to_be_focused()

    tab_to(page.get_by_role("navigation").get_by_role("link", name="Shortlist"))
    keyboard.press("Enter")
    expect(page.locator("#group-to-apply [data-job-id]")).to_have_count(1)
    visitor.until(lambda: visitor.me()["votes"] == {jobs[0]: "no", jobs[-1]: "yes"})
    assert visitor.me()["views"] == len(jobs) - 1
