"""The shortlist, with choices that are still queued shown among the saved ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.browser.pages.page import Page

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.browser.events import Event
    from shortlist.screens.shortlist import ShortlistScreen


class ShortlistPage(Page):
    screen: ShortlistScreen

    def load(self) -> None:
        self._list_unsaved()
        super().load()

    def take_over(self) -> None:
        self._list_unsaved()
        if self.screen.unsaved:
            self.refresh()
        else:
            super().take_over()

    def close(self) -> None:
        super().close()
        self.screen.state.lists.add(self.screen.seen())

    def shown(self) -> None:
        super().shown()
        self._export_if_scored()

    def changed(self, what: str) -> None:
        super().changed(what)
        if what == "scores":
            self._export_if_scored()
        if what == "choices" and self.screen.replies:
            asked = set(self.screen.unsaved)
            self.queued_votes = self.client.recall_queued_votes()
            self._list_unsaved()
            if any(job not in asked for job in self.screen.unsaved):  # From another tab.
                self.tab.clock.call_later(0, self.refresh)

    def on_export(self, event: Event) -> None:
        """The list is read again, since another device may have changed it or the résumé."""

        def arrived(replies: dict[str, Response]) -> None:
            if not replies["saved"].ok:
                self.export_failed(replies["saved"])
            elif not self.closed:
                self.screen.take(replies)
                self.screen.exporting = True
                self.shown()
                self.tab.draw()

        if event.clicks < 2:
            self.when_saved(lambda: self.client.read(self.screen.reads(), arrived))

    def on_export_now(self, event: Event | None = None) -> None:
        self.screen.exporting = False
        self.export("/api/shortlist.csv")

    def _export_if_scored(self) -> None:
        if self.screen.exporting and not self.screen.missing_scores():
            self.on_export_now()
            self.tab.draw()

    def _list_unsaved(self) -> None:
        screen, vote = self.screen, self.tab.state.vote
        missing = [job for job in set(self.queued_votes) if job not in screen.cards]
        screen.unsaved = [job for job in missing if vote(job) in ("yes", "maybe")]
