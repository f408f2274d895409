"""What a page says when scores are slow or fail, or the server is out of reach."""

from urllib.parse import parse_qs, urlsplit

from fewer import Response


def states(tab):
    return set(tab.xpath("//@data-score-state"))


def test_slow_scores_are_mentioned_until_they_come(tab, worker):
    tab.open("/?q=nurse").wait(5)
    assert tab.text("status") == ""
    tab.wait(10)
    assert "taking longer than usual" in tab.text("status")
    assert "taking longer than usual" in tab.announced
    worker.drain()
    tab.wait(30)
    assert (tab.text("status"), states(tab)) == ("", {"ready"})


def test_one_retry_starts_every_failed_score_and_the_focus_stays_in_the_list(tab, device, worker):
    def fail(request):
        [ids] = parse_qs(urlsplit(request.url).query).get("ids", [""])
        scores = {job: {"state": "failed"} for job in ids.split(",")}
        return Response(200, {"scores": scores}) if ids else None

    device.answer = fail
    jobs = tab.open("/?q=nurse").jobs()
    assert f"{len(jobs)} scores could not be worked out" in tab.text("status")
    device.answer = lambda request: None
    worker.drain()
    tab.press("Retry all")
    assert (states(tab), tab.text("status")) == ({"ready"}, "")
    assert tab.document.focused() == "link-" + jobs[0]


def test_an_outage_is_mentioned_and_the_page_fills_by_itself_afterwards(tab, device):
    job = tab.open("/?q=nurse").jobs()[0]
    device.answer = lambda request: Response(0)
    tab.press(tab.text("link-" + job), job=job)
    tab.wait(300)
    assert (tab.text() + tab.text("status")).count("could not be reached") == 1
    assert len(device.browser.exchanges) < 40
    device.answer = lambda request: None
    tab.wait(31)
    assert tab.jobs() == [job]
    assert "could not be reached" not in tab.text("status")


def test_a_server_that_asks_to_be_left_alone_is(tab, device):
    tab.open("/profile")
    device.answer = lambda request: Response(503, None, {"Retry-After": "100"})
    tab.press("Shortlist")
    before = len(device.browser.exchanges)
    tab.wait(99)
    assert len(device.browser.exchanges) == before


def test_trying_again_during_an_outage_keeps_the_rows_that_are_shown(tab, device):
    jobs = tab.open("/?sort=newest").jobs()
    device.answer = lambda request: Response(503)
    tab.press("More results")
    tab.press("Try again")
    assert tab.jobs() == jobs
    device.answer = lambda request: None
    tab.press("Try again")
    assert len(tab.jobs()) == 2 * len(jobs)
