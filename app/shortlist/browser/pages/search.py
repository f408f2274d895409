"""Searching, and asking for more results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.browser.pages.page import Page

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.browser.events import Event
    from shortlist.screens.search import SearchScreen


class SearchPage(Page):
    screen: SearchScreen
    _asked_for_suggestions = False

    def summary(self) -> str:
        if self.screen.results(1) is None:
            return self.screen.replies["1"].problem
        return self.screen.summary()

    def on_more(self, event: Event) -> None:
        screen = self.screen
        before = len(screen.jobs())
        screen.pages += 1
        self.tab.router.replace(screen.url(screen.pages))

        def arrived() -> None:
            self.shown()
            for job in screen.jobs()[before : before + 1]:
                self.tab.renderer.focus("link-" + job["id"])

        page = str(screen.pages)
        self.read({page: screen.reads()[page]}, arrived)

    def on_focusin(self, event: Event) -> None:
        """The filters' suggestions are read only for someone who uses a filter."""

        def arrived(reply: Response) -> None:
            self.screen.suggestions = reply.body if reply.ok else None
            self.tab.draw()

        if event.target.get("list") and not self._asked_for_suggestions:
            self._asked_for_suggestions = True
            self.client.batcher.get("/api/suggestions").then(arrived)
