"""The shortlist, with choices that are still queued shown among the saved ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.ui.pages.page import Page

if TYPE_CHECKING:
    from shortlist.ui.views.shortlist import ShortlistScreen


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

    def changed(self, what: str) -> None:
        super().changed(what)
        if what == "choices" and self.screen.replies:
            asked = set(self.screen.unsaved)
            self.queued_votes = self.client.recall_queued_votes()
            self._list_unsaved()
            if any(job not in asked for job in self.screen.unsaved):  # From another tab.
                self.app.browser.clock.call_later(0, self.refresh)

    def _list_unsaved(self) -> None:
        screen, vote = self.screen, self.app.known.vote
        missing = [job for job in set(self.queued_votes) if job not in screen.cards]
        screen.unsaved = [job for job in missing if vote(job) in ("yes", "maybe")]
