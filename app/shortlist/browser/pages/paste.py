"""Sends a pasted posting or a saved page, and opens the job that it becomes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Request
from fewer.text import quote
from shortlist.browser.pages.page import Page
from shortlist.contract.limits import MAX_UPLOAD_BYTES
from shortlist.screens.address import link
from shortlist.screens.paste import DETAILS
from shortlist.screens.screen import job_url

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.browser.events import Event
    from shortlist.screens.paste import PasteScreen


class PastePage(Page):
    screen: PasteScreen

    def on_add(self, event: Event) -> None:
        text = self.tab.document.value("paste-text")
        if text.strip():
            self._add(Request("POST", "/api/pasted", dict(self._details() + [("text", text)])))
        else:
            self._fail("Paste the posting's text first.")
            self.tab.renderer.focus("paste-text")

    def on_upload(self, event: Event) -> None:
        file = event.file
        if file is None:
            return
        if file.size > MAX_UPLOAD_BYTES:
            self._fail(file.name + " is over 5 MB. Paste the job's text instead.")
        else:
            url, headers = (
                link("/api/pasted/file", self._details()),
                {"Content-Type": "application/octet-stream"},
            )
            self._add(Request("POST", url, file.content, headers, timeout=120))

    def on_ask(self, event: Event) -> None:
        self.screen.deleting = event.value

    def on_delete(self, event: Event) -> None:
        def answered(reply: Response) -> None:
            if not reply.ok and reply.status != 404:
                self.tab.show_error("The job was not deleted. " + reply.problem)
            self.tab.refresh()

        def send() -> None:
            self.tab.browser.send(request, answered)

        request = Request("DELETE", "/api/pasted/" + quote(event.value))
        self.screen.deleting = ""
        self.when_saved(send)  # A queued vote would otherwise arrive for a job that has gone.

    def _add(self, request: Request) -> None:
        def answered(reply: Response) -> None:
            self.screen.sending = False
            if reply.ok and reply.body:
                if not self.closed:
                    self.tab.router.go(job_url(reply.body["id"]))
            elif self.closed:
                self.tab.show_error("The job was not added. " + reply.problem)
            else:
                self._fail(reply.problem)

        if not self.screen.sending:
            self.screen.sending = True
            self.tab.browser.send(request, answered)

    def _fail(self, problem: str) -> None:
        self.screen.problem = problem
        self.tab.renderer.announce(problem)
        self.tab.draw()
        self.tab.document.scroll_into_view("paste-problem")

    def _details(self) -> list[tuple[str, str]]:
        return [(name, self.tab.document.value("paste-" + name)) for name, _ in DETAILS]
