"""Runs in the operator's Sources pages, on MicroPython: uploads a file, and polls for progress."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer import Poller, Request, Response
from fewer.browser import Browser
from shortlist.browser.dom import attribute, element
from shortlist.screens.address import link

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from shortlist.contract.sources import SourceStatuses, UploadBegun

PATH = "/ops/sources"
PATIENCE = 3 * 3600
TRIES = 4


class Progress:
    """A pending result has progress to show too, so each reply is drawn as it is read."""

    def __init__(self, browser: Browser) -> None:
        poller = Poller(
            browser,
            PATH + "/progress",
            self._settled,
            read=self._draw,
            patience=PATIENCE,
            on_error=self._failed,
        )
        busy = js.document.querySelectorAll("[data-polled]")
        poller.watch([attribute(each, "data-polled") for each in busy])

    def _draw(self, results: SourceStatuses) -> SourceStatuses:
        element("poll-problem").hidden = True
        for number, result in results.items():
            status = element("status-" + number)
            if status is not None and result["state"] != "gone":
                status.innerHTML = result["html"]
        return results

    def _settled(self, results: SourceStatuses) -> None:
        if element("source") is not None:  # One source's own page, which now has more to show.
            js.location.reload()
            return
        for number, result in results.items():
            status = element("status-" + number)
            row = status.closest("li")
            news = "Removed." if result["state"] == "gone" else status.innerText
            element("announcer").textContent = row.firstElementChild.textContent + ": " + news
            if result["state"] == "gone":
                row.remove()
            elif result.get("samples") is False and element("samples") is not None:
                element("samples").remove()

    def _failed(self, reply: Response, numbers: list[str]) -> None:
        problem = element("poll-problem")
        problem.hidden = False
        problem.textContent = _in_words(reply) + (" Trying again…" if reply.status != 401 else "")


class Upload:
    """Sends the chosen file part by part, and then opens its preview."""

    def __init__(self, browser: Browser, picker: Any) -> None:
        self._browser = browser
        self._picker = picker
        self._file: Any = None
        self._url = ""
        self._part_bytes = 0
        browser.listen(picker, "change", lambda event: self._begin())
        self._begin()  # It may have been chosen before Python started.

    def _begin(self) -> None:
        if not self._picker.files.length:
            return
        self._file = self._picker.files.item(0)
        self._picker.disabled = True
        self._tell("Uploading " + self._file.name + "…", "quiet")
        # As text, because a size past 2 GB would wrap on MicroPython.
        size = js.Function.new("file", "return String(file.size)")(self._file)
        url = link(PATH + "/uploads", [("name", self._file.name), ("size", size)])
        self._send(Request("POST", url), self._begun)

    def _begun(self, body: UploadBegun) -> None:
        self._url, self._part_bytes = body["url"], body["part_bytes"]
        self._send_part(0)

    def _send_part(self, part: int) -> None:
        start, size = part * self._part_bytes, self._file.size
        bar = element("upload-progress")
        bar.hidden, bar.max, bar.value = False, size, min(start, size)
        if start >= size:
            self._send(Request("POST", f"{self._url}/uploaded?size={size}"), self._ended)
            return
        content = self._file.slice(start, start + self._part_bytes)
        headers = {"Content-Type": "application/octet-stream"}
        request = Request("PUT", f"{self._url}/parts/{part}", content, headers, timeout=120)
        self._send(request, lambda body: self._send_part(part + 1))

    def _ended(self, body: Any) -> None:
        self._reset("", "")
        js.location.assign(self._url)

    def _send(self, request: Request, then: Callable[[Any], None], tries: int = 1) -> None:
        def answered(reply: Response) -> None:
            if reply.ok and reply.body is not None:
                then(reply.body)
            elif tries < TRIES and (reply.status == 0 or reply.status >= 500):
                self._browser.clock.call_later(tries, lambda: self._send(request, then, tries + 1))
            else:
                self._reset(self._file.name + " was not uploaded. " + _in_words(reply), "problem")

        self._browser.send(request, answered)

    def _reset(self, text: str, style: str) -> None:
        self._picker.disabled, self._picker.value = False, ""
        element("upload-progress").hidden = True
        self._tell(text, style)

    def _tell(self, text: str, style: str) -> None:
        status = element("upload-status")
        status.textContent, status.className = text, style


def _in_words(reply: Response) -> str:
    if reply.status == 401:
        return "You have been signed out. Reload the page to sign in."
    return reply.problem


if __name__ == "__main__":
    page = Browser()
    Progress(page)
    if element("file") is not None:
        Upload(page, element("file"))
    js.document.documentElement.setAttribute("data-ready", "")
