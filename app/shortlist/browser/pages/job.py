"""Looking at one job, which counts as a view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.browser.pages.tracking import TrackingPage

if TYPE_CHECKING:
    from shortlist.screens.job import JobScreen


class JobPage(TrackingPage):
    screen: JobScreen
    _viewed = False

    def shown(self) -> None:
        self.client.watch(self.screen.unscored(), detail=True)
        posting = self.screen.posting
        if posting and not self._viewed:
            self._viewed = True
            self.client.view(posting)
            self.client.prefetch(self.screen.following())
