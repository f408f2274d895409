"""Runs in a hiring desk's page, on MicroPython. It is no part of what job seekers download.

Entries are only ever added or dropped, never redrawn, so focus and a reader's place hold.
"""

import js

from fewer import Request, Response
from fewer.browser import Browser
from shortlist.browser.dom import attribute, element
from shortlist.screens import words

ASK_EVERY = 0.5
RETRY_AFTER = 3
ANNOUNCE_EVERY = 10
MAX_SHOWN = 200
NOUNS = {"view": "view", "vote": "Yes vote"}


class LiveDesk:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._feed = element("arrivals")
        self._since = attribute(self._feed, "data-since")
        self._last_seen: set[str] = set()  # Each reply goes over the end of the one before.
        self._unannounced: list[str] = []

    def start(self) -> None:
        self._ask()
        self._announce()

    def _ask(self) -> None:
        url = attribute(self._feed, "data-news") + "&since=" + self._since
        self._browser.send(Request("POST", url, timeout=5), self._answered)

    def _answered(self, reply: Response) -> None:
        if reply.status == 401:
            _show_state("You have been signed out. Reload the page to sign in.")
        elif reply.ok and reply.body:
            self._browser.clock.call_later(ASK_EVERY, self._ask)
            _show_state(attribute(element("state"), "data-live"), live=True)
            if not element("paused").checked:
                self._since = reply.body["since"]
                self._add(reply.body["arrivals"])
                if reply.body["votes"] is not None:
                    _show_count("votes", reply.body["votes"])
        else:
            self._browser.clock.call_later(RETRY_AFTER, self._ask)
            _show_state(reply.problem + " Trying again…")

    def _add(self, arrivals: list[dict[str, str]]) -> None:
        for arrival in arrivals:
            if arrival["key"] not in self._last_seen:
                self._feed.insertAdjacentHTML("afterbegin", arrival["html"])
                self._unannounced.append(arrival["kind"])
                if arrival["kind"] == "view":
                    _show_count("views", int(attribute(element("views"), "data-count")) + 1)
        self._last_seen = {arrival["key"] for arrival in arrivals}
        while self._feed.childElementCount > MAX_SHOWN:
            if self._feed.lastElementChild.contains(js.document.activeElement):
                break
            self._feed.lastElementChild.remove()

    def _announce(self) -> None:
        """A screen reader hears a summary now and then, not every arrival."""
        counts = [(self._unannounced.count(kind), NOUNS[kind]) for kind in ("view", "vote")]
        if self._unannounced:
            news = [words.count(count, "new " + noun) for count, noun in counts if count]
            element("announcer").textContent = " and ".join(news) + "."
        self._unannounced = []
        self._browser.clock.call_later(ANNOUNCE_EVERY, self._announce)


def _show_count(name: str, count: int) -> None:
    counter = element(name)
    counter.setAttribute("data-count", count)
    counter.textContent = f"{count:,}"


def _show_state(text: str, live: bool = False) -> None:
    state = element("state")
    if state.textContent != text:
        state.textContent = text
        state.classList.toggle("live", live)


if __name__ == "__main__":
    LiveDesk(Browser()).start()
