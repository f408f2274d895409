"""The search form, and what the results say about themselves."""

import pytest

from tests.browser.replies import edit_replies


def test_the_form_shows_whatever_the_address_asks_for(tab):
    tab.open("/?days=14&open=0&pay=80,000&type=contract,temporary&remote=true")
    values = [tab.value(name) for name in ("Posted", "Still open", "pay", "Job type", "Remote")]
    assert values == ["14", "", "80,000", "contract,temporary", "1"]
    assert not tab.xpath("//*[@class='problem']")


def test_a_sort_keeps_the_filters_and_a_new_search_keeps_the_sort(tab, client):
    tab.open("/?q=analyst&type=full-time").press("Pay", within="results-head")
    assert tab.url == "/?q=analyst&type=full-time&sort=pay"
    assert tab.jobs() == [
        job["id"] for job in client.get("/api/search" + tab.url[1:]).json()["jobs"]
    ]
    tab.type("Search", "nurse")
    tab.key("Enter")
    assert tab.url == "/?q=nurse&type=full-time&sort=pay"


def test_a_corrected_search_says_so_and_can_be_made_exact(tab):
    tab.open("/?q=acountant")
    assert "No job has “acountant”, so this shows “accountant”." in tab.text()
    assert tab.jobs()
    tab.press("Use exactly what I typed")
    assert (tab.jobs(), tab.xpath("//h2/text()")) == ([], ["No jobs match “acountant”"])


def test_an_empty_list_blames_the_filters_only_when_they_emptied_it(tab):
    nurses = tab.open("/?q=nurse").jobs()
    tab.open("/?q=nurse&location=Atlantis")
    assert "Your filters hide every job for “nurse”" in tab.text()
    assert f"Without them you would see {len(nurses)} jobs." in tab.text()
    tab.press("Clear the filters")
    assert tab.jobs() == nurses
    assert "filters" not in tab.open("/?q=zzzz&location=Atlantis").text("results")


def test_more_results_that_fail_keep_the_rows_shown(tab, device):
    first = tab.open("/").jobs()
    edit_replies(device, "/api/", lambda url, body: 503)
    tab.press("More results")
    tab.press("Try again", within="results")
    assert (tab.jobs(), len(tab.xpath("//main//*[@class='problem']"))) == (first, 1)
    device.answer = lambda request: None
    tab.press("Try again", within="results")
    assert (tab.jobs()[:20], len(set(tab.jobs()))) == (first, 40)


def test_only_samples_lead_to_the_sources_page(tab):
    assert tab.open("/").control("Add real jobs").get("href") == "/ops/sources"
    tab.press("Paste a job")
    assert tab.url == "/paste"


@pytest.mark.parametrize(
    ("score", "band"), [(70, "high"), (69, "middle"), (30, "middle"), (29, "low")]
)
@pytest.mark.parametrize("page", ["Search", "Carousel"])
def test_a_row_and_a_card_show_the_band_the_reason_and_the_blocker(tab, device, page, score, band):
    def scored(url, body):
        blockers = [{"kind": "licence", "text": "Needs a <licence>"}]
        for job in body.get("jobs", []):
            job["score"] = {"state": "ready", "score": score, "blockers": blockers, "reason": "Why"}
            job.update(hybrid=True, location="Leeds", employment_type="Part-time", hours=17.0)

    tab.open("/profile")
    edit_replies(device, "/api/", scored)
    tab.press(page)
    assert set(tab.xpath("//@data-band")) == {band}
    for text in ("Blocker: Needs a <licence> Why", "Leeds (hybrid)", "Part-time, 17 hours a week"):
        assert text in tab.text()
