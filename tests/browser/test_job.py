"""A job's page, and its ways back to the list that it came from and on through it."""

from datetime import date

import pytest

from shortlist.server.catalogue.importing import import_postings
from shortlist.server.postings.posting import Posting
from tests.browser.replies import edit_replies


def open_row(tab, index):
    job = tab.jobs()[index]
    tab.press(tab.text("link-" + job), job=job)
    return job


def errors(tab):
    return tab.xpath("//main//*[@class='problem'] | //*[@id='status']/p")


def has_next(tab):
    return tab.document.has("next")


@pytest.mark.parametrize("python", [True, False])
def test_next_job_goes_past_the_first_page_to_the_last_result(tab, python):
    results = tab.open("/?q=work+OR+care&pages=25", python=False).jobs()
    assert len(results) > 20
    tab.open("/?q=work+OR+care", python=python)
    seen = [open_row(tab, 17)]
    while has_next(tab):
        tab.press("Next job")
        seen += tab.jobs()
    assert seen == results[17:]
    tab.press("Back to the list")
    assert tab.jobs() == results


def test_a_reloaded_job_still_knows_its_list(tab):
    results = tab.open("/?pages=2").jobs()
    open_row(tab, 33)
    tab.reload()
    tab.press("Next job")
    assert tab.jobs() == [results[34]]
    tab.press("Back to the list")
    assert (tab.url, tab.jobs()) == ("/?pages=2", results)
    assert tab.document.scrolled_to == "job-" + results[34]
    assert tab.document.focused() == "link-" + results[34]


def test_after_back_next_job_follows_the_list_of_that_page(tab):
    nurses = tab.open("/?q=nurse").jobs()
    open_row(tab, 0)
    tab.press("Search")
    tab.back()
    tab.press("Next job")
    assert tab.jobs() == [nurses[1]]


def test_the_way_back_keeps_the_place_of_a_search_made_before_python(tab):
    tab.open("/", python=False).type("Search", "work")
    tab.submit("Search")
    tab.start_python()
    tab.document.scroll = 1500
    job = open_row(tab, 14)
    tab.press("Back to the list")
    assert (tab.document.scroll, tab.document.scrolled_to) == (1500, None)
    assert tab.document.focused() == "link-" + job


def test_the_way_back_keeps_an_order_that_has_shifted_since(tab, device):
    results = tab.open("/").jobs()
    open_row(tab, 3)
    edit_replies(device, "/api/search", lambda url, body: body.get("jobs", []).reverse())
    tab.press("Back to the list")
    assert tab.jobs() == results
    tab.press("Profile")
    tab.press("Search")
    assert tab.jobs() == results[::-1]


@pytest.mark.parametrize("reload", [False, True])
def test_a_job_from_the_carousel_leads_back_to_its_card_and_on_to_the_next(tab, reload):
    first = open_row(tab.open("/carousel?q=analyst"), 0)
    if reload:
        tab.reload()
    tab.press("Next job")
    second = tab.jobs()
    tab.press("Back to the Carousel")
    assert (tab.url.partition("#")[0], tab.jobs()) == ("/carousel?q=analyst", [first])
    tab.key("n")
    assert tab.jobs() == second


@pytest.mark.parametrize("source", ["//example.com/", "https://example.com/", "/jobs/x", "%ff"])
def test_an_address_cannot_make_the_way_back_lead_elsewhere(tab, source):
    job = tab.open("/").jobs()[0]
    tab.open(f"/jobs/{job}?from={source}&row=-1")
    assert (tab.xpath("//*[@id='job-steps']//@href"), tab.jobs()) == (["/"], [job])


def test_a_list_that_cannot_be_read_spoils_nothing(tab):
    job = tab.open("/").jobs()[0]
    tab.open(f"/jobs/{job}?from=%2F%3Fpay%3Dmuch&row=999999999")
    assert (tab.jobs(), has_next(tab), tab.xpath("//*[@class='problem']")) == ([job], False, [])


def test_a_job_that_cannot_be_read_gives_one_error(tab, device):
    tab.open("/")
    edit_replies(device, "/api/jobs/", lambda url, body: 503)
    open_row(tab, 0)
    assert len(errors(tab)) == 1


@pytest.mark.parametrize("failing", [("/pay",), ("/pay", "/similar", "/employer")])
def test_reads_that_fail_give_one_error_and_leave_the_posting(tab, device, failing):
    tab.open("/")
    edit_replies(device, "/api/jobs/", lambda url, body: 503 if url.endswith(failing) else None)
    open_row(tab, 0)
    assert len(errors(tab)) == 1
    assert "About the job" in tab.text()


def test_the_breakdown_has_every_skill_and_adds_up_to_the_score(tab, client, worker):
    job = open_row(tab.open("/?q=analyst"), 0)
    worker.drain()
    tab.wait(5)
    score = client.get(f"/api/jobs/{job}/score").json()
    *parts, total = [int(cell.replace("−", "-")) for cell in tab.xpath("//table//td/text()")]
    assert sum(parts) == total == score["score"] > 0
    assert (
        tab.xpath("//*[@id='job-match']//ul[@class='chips']/li/text()") == score["skills"]["have"]
    )
    assert tab.xpath("//*[@class='lacked']/li/span/text()") == score["skills"]["lack"]
    assert tab.xpath("//*[@id='job-text']//mark[@class='had']")


def test_a_blocker_comes_first_with_its_sentence_and_a_thin_posting_says_so(tab, device):
    def scored(url, body):
        if url.endswith("/score"):
            blocker = {"text": "Needs a licence", "sentence": "You must hold a <licence>."}
            asked = [{"text": text, "met": False} for text in ("Needs a licence", "Needs French")]
            body.update(state="ready", score=0, reason="", blockers=[blocker])
            body["breakdown"] = {"requirements": asked, "parts": [], "thin": True}

    tab.open("/")
    edit_replies(device, "/api/jobs/", scored)
    open_row(tab, 0)
    assert tab.xpath("//*[@id='job-match']//h3/text()") == ["In the way", "Conditions"]
    assert tab.xpath("//*[@id='job-match']//q/text()") == ["You must hold a <licence>."]
    assert tab.text("job-match").count("Needs a licence") == 1
    assert "Not known: Needs French" in tab.text("job-match")
    assert "says too little to judge" in tab.text("job-match")


def test_panels_with_nothing_to_say_are_left_out(tab):
    tab.open("/jobs/sample-001")
    assert "Your activity" not in tab.text()
    tab.wait(60)
    assert "You have opened it 1 time before" in tab.open("/jobs/sample-001").text()


def test_keys_move_and_vote_in_the_list_and_beside_it_and_each_job_is_one_view(tab, client):
    jobs = tab.open("/?q=nurse").jobs()
    for key in ("j", "j", "ArrowDown", "k", "m"):
        tab.key(key)
    assert tab.document.focused() == "link-" + jobs[1]
    open_row(tab, 1)
    for key in ("j", "y", "j", "n", "n"):
        tab.key(key)
    tab.key("j", repeat=True)
    assert tab.xpath("//*[@class='beside']//li[a/@aria-current]/@id") == ["beside-" + jobs[3]]
    assert tab.xpath("//*[@class='beside']//@data-vote") == ["maybe", "yes"]
    tab.key("k")
    assert tab.jobs() == [jobs[2]]
    tab.key("Escape")
    assert (tab.jobs(), tab.document.focused()) == (jobs, "link-" + jobs[2])
    tab.wait(60)
    me = client.get("/api/me").json()
    assert (me["votes"], me["views"]) == ({jobs[1]: "maybe", jobs[2]: "yes"}, 4)


def test_keys_that_are_typed_into_a_note_neither_move_nor_vote(tab):
    job = open_row(tab.open("/?q=nurse"), 0)
    tab.document.active = tab.xpath("//textarea")[0]
    tab.key("j")
    tab.key("y")
    assert (tab.jobs(), tab.xpath("//*[@aria-pressed='true']")) == ([job], [])


def test_a_vote_touches_only_its_own_row(tab):
    jobs = tab.open("/?sort=newest").jobs()
    others = [tab.document.find("job-" + job) for job in jobs[1:]]
    tab.press("Yes", job=jobs[0])
    assert tab.control("Yes", job=jobs[0]).get("aria-pressed") == "true"
    assert [tab.document.find("job-" + job) for job in jobs[1:]] == others


def test_the_list_beside_a_job_marks_those_that_have_closed(tab, site):
    cooks = [
        Posting(reference=name, title="Cook", employer=name, closes=closes)
        for name, closes in [("inn", None), ("cafe", date(2020, 1, 1))]
    ]
    import_postings(site.database, enumerate(cooks))
    tab.open("/?q=cook")
    open_row(tab, 0)
    assert tab.xpath("//*[@class='beside']//li[span='Closed']/@id") == ["beside-cafe"]


def test_a_step_moves_the_mark_in_the_list_at_once_and_the_list_catches_up(tab):
    def marked():
        return tab.xpath("//*[@class='beside']//li[a/@aria-current]/@id")

    jobs = tab.open("/?q=nurse").jobs()
    open_row(tab, 0)
    tab.wait(1)
    tab.app.tab.router.go(tab.control("Next job").get("href"))
    tab.app.client.vote(jobs[1], "yes")
    assert marked() == ["beside-" + jobs[1]]
    tab.wait(1)
    assert (marked(), tab.xpath("//*[@class='beside']//@data-vote")) == (
        ["beside-" + jobs[1]],
        ["yes"],
    )
