"""Paste a job, in a whole tab."""

from fewer import Response

TEXT = "The posting's text, with its title on the first line"
POSTING = "Cook at Café Rouge\nStir the soup."


def test_a_posting_typed_before_python_starts_becomes_a_job(tab):
    tab.open("/paste", python=False)
    tab.type(TEXT, POSTING)
    tab.type("Title (optional)", "Head Cook")
    tab.start_python()
    tab.press("Add the job")
    assert tab.url.startswith("/jobs/own-")
    assert tab.xpath("//h1/text()") == ["Head Cook"]
    tab.back()
    assert "Head Cook" in tab.text("pasted-jobs")


def test_a_failure_is_explained_and_keeps_the_text(tab, device):
    tab.open("/paste")
    tab.press("Add the job")
    assert "text first" in tab.text("paste-status")
    tab.type(TEXT, POSTING)
    device.answer = lambda request: Response(0)
    tab.press("Add the job")
    assert "could not be reached" in tab.text("paste-status")
    assert (tab.url, tab.value(TEXT)) == ("/paste", POSTING)


def test_a_file_that_is_no_posting_is_explained(tab):
    tab.open("/paste")
    tab.upload("Upload a saved page", "job.html", b"x" * 6_000_000)
    assert "job.html is over 5 MB" in tab.text("paste-status")
    tab.upload("Upload a saved page", "job.html", b"<html><h1>Cook</h1></html>")
    assert "no description" in tab.text("paste-status")


def test_deleting_a_job_with_a_queued_vote_shows_no_error(tab):
    tab.open("/paste")
    tab.type(TEXT, POSTING)
    tab.press("Add the job")
    tab.press("Yes", nth=0)
    tab.back()
    tab.press("Delete Cook")
    tab.press("Delete it")
    tab.wait(70)
    assert (tab.text("pasted-jobs"), tab.text("status")) == ("", "")
