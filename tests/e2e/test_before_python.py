"""Pages while Python is on its way, and where it never comes."""

import csv

import pytest
from playwright.sync_api import expect

from tests.e2e.visitor import ready

RESUME = "A fictional nurse.\nSix years on a surgical ward."


class HeldRuntime:
    """Keeps the interpreter from the page until `release`."""

    def __init__(self, visitor):
        self.asked = []
        self._context = visitor.context
        self._context.route("**/*.wasm", lambda route: self.asked.append(route))

    def release(self):
        self._context.unroute("**/*.wasm")


def reports(visitor):
    export = visitor.context.request.get(visitor.url + "/api/me/export").json()
    return sorted((each["kind"], each["job"], each["value"]) for each in export["reports"])


def pressed(page, job):
    return page.locator(f"[data-job-id='{job}'] [aria-pressed=true]")


def test_an_early_vote_is_saved_once_in_place_and_python_carries_on_from_it(visitor):
    runtime, page = HeldRuntime(visitor), visitor.page
    page.goto(visitor.url + "/?sort=newest", wait_until="domcontentloaded")
    page.get_by_role("searchbox").fill("half a wo")
    row = page.locator("[data-job-id]").nth(15)
    job = row.get_attribute("data-job-id")
    row.get_by_role("button", name="Yes").dblclick()
    scrolled = page.evaluate("scrollY")
    expect(pressed(page, job)).to_have_text("Yes")
    assert page.evaluate("scrollY") == scrolled > 0
    assert page.get_by_role("searchbox").input_value() == "half a wo"
    assert len(runtime.asked) == 1

    runtime.release()
    expect(pressed(ready(page), job)).to_have_text("Yes")
    assert reports(visitor) == [("vote", job, "yes")]


def test_an_early_vote_goes_to_the_visitor_whose_cookie_was_lost(visitor):
    page, known = visitor.open("/profile"), visitor.me()["id"]
    visitor.context.clear_cookies()
    page.evaluate("navigator.serviceWorker.ready.then(each => each.unregister())")
    runtime = HeldRuntime(visitor)
    page.goto(visitor.url + "/?q=nurse", wait_until="domcontentloaded")
    job = visitor.vote("Maybe")
    expect(pressed(page, job)).to_have_text("Maybe")
    runtime.release()
    ready(page)
    visitor.until(lambda: visitor.me() == {"id": known, "votes": {job: "maybe"}, "views": 0})
    expect(pressed(page, job)).to_have_text("Maybe")


def test_a_job_that_is_left_before_python_starts_is_one_view_however_often_reloaded(visitor):
    runtime, page = HeldRuntime(visitor), visitor.page
    page.goto(visitor.url + "/jobs/sample-100", wait_until="domcontentloaded")
    page.reload(wait_until="domcontentloaded")
    visitor.until(lambda: visitor.me()["views"])
    runtime.release()
    ready(page)
    visitor.go("Shortlist")
    page.get_by_text("Nothing here yet").wait_for()
    assert reports(visitor) == [("view", "sample-100", None)]


@pytest.mark.parametrize("lacking", ["WebAssembly", "JavaScript"])
def test_without_python_a_person_searches_votes_saves_a_resume_and_exports(visit, site, lacking):
    visitor = visit(site, java_script_enabled=lacking != "JavaScript")
    visitor.context.add_init_script("delete globalThis.WebAssembly")
    visitor.tolerated += ["WebAssembly", "micropython.mjs"]  # The interpreter says why it stops.
    page = visitor.page
    page.goto(site.url + "/profile")
    page.get_by_label("Résumé").fill(RESUME)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Until you add yours")).to_have_count(0)
    if lacking == "WebAssembly":
        file = {"name": "cv.txt", "mimeType": "text/plain", "buffer": f"{RESUME}\nBLS.".encode()}
        page.get_by_label("Upload a file").set_input_files(file)
        expect(page.get_by_label("Résumé")).to_have_value(f"{RESUME}\nBLS.")

    visitor.go("Search")
    visitor.search("nurse")
    if lacking == "WebAssembly":
        assert max(visitor.scores().values()) > 0
    job = visitor.vote("Yes")
    expect(pressed(page, job)).to_have_text("Yes")

    visitor.go("Shortlist")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["Job id"] for row in csv.DictReader(file)] == [job]
    assert reports(visitor) == [("vote", job, "yes")]
