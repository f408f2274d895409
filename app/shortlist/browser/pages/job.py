"""Looking at one job, which counts as a view, and moving through its list by key."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm
from shortlist.browser.pages.tracking import TrackingPage
from shortlist.screens.address import Address
from shortlist.screens.job import JobScreen
from shortlist.screens.job_list import LINK, PREFIX
from shortlist.screens.screen import reads_of

if TYPE_CHECKING:
    from shortlist.browser.events import Event
    from shortlist.browser.tab import Tab

STEPS = {"j": 1, "k": -1}
PAINTED_AFTER = 0.1
DRAW_AHEAD_AFTER = 0.3  # By then the next job has usually been read.


class JobPage(TrackingPage):
    screen: JobScreen

    def __init__(self, tab: Tab, screen: JobScreen) -> None:
        super().__init__(tab, screen)
        self._viewed = False
        self._to_read = Alarm(tab.clock, self._read_ahead)
        self._to_draw = Alarm(tab.clock, self._draw_ahead)

    def close(self) -> None:
        super().close()
        self._to_read.stop()
        self._to_draw.stop()

    def load(self) -> None:
        """After a step, only the list's mark moves at once. A long list is slow to draw."""
        last, origin, document = self.tab.renderer.screen, self.screen.origin, self.tab.document
        if isinstance(last, JobScreen) and last.origin and origin and last.origin.url == origin.url:
            marks = [(LINK + last.job, None), (LINK + self.screen.job, "page")]
            if all(document.has(link) for link, _ in marks):
                for link, value in marks:
                    document.set_attribute(link, "aria-current", value)
                self.screen.defers_list = True
                self.tab.clock.call_later(PAINTED_AFTER, self._draw_list)
        super().load()

    def take_over(self) -> None:
        super().take_over()
        self._reveal_in_list()

    def restore_place(self) -> None:
        self._reveal_in_list()
        super().restore_place()

    def shown(self) -> None:
        screen, state = self.screen, self.tab.state
        beside = [job["id"] for job in screen.origin.beside()] if screen.origin else []
        pending = [job for job in beside if state.score(job)["state"] == "pending"]
        self.client.watch(screen.unscored() + pending, detail=True)
        posting = screen.posting
        if posting and not self._viewed:
            self._viewed = True
            self.client.view(posting)
            self._to_read.ring_by(self.tab.clock.now() + PAINTED_AFTER)

    def on_keydown(self, event: Event) -> None:
        """A held key does not repeat, since each job that it passed would count as viewed."""
        key, origin = "" if event.repeat else event.command, self.screen.origin
        if origin and key in STEPS and origin.step(STEPS[key]):
            self.tab.router.go(origin.step(STEPS[key]))
        elif origin and key == "escape":
            self.tab.router.go(origin.back_url(), returning=True)
        elif self.screen.summary() and self.vote_by_key(self.screen.job, event):
            self.tab.draw()
        else:
            return
        event.prevent_default()

    def _draw_list(self) -> None:
        self.screen.defers_list = False
        if not self.closed:
            self.tab.draw()

    def _read_ahead(self) -> None:
        self.client.prefetch(self.screen.following())
        self._to_draw.ring_by(self.tab.clock.now() + DRAW_AHEAD_AFTER)

    def _draw_ahead(self) -> None:
        url = self.screen.origin and self.screen.origin.step(1)
        if url:
            following = JobScreen(Address(url), self.tab.state)
            following.draw_ahead(self.client.prefetcher.peek(reads_of(following.job)))

    def _reveal_in_list(self) -> None:
        """The list scrolls by itself, and the page stays where it is."""
        document, item = self.tab.document, PREFIX + self.screen.job
        if document.has(item):
            position = document.scroll_position()
            document.reveal(item)
            document.scroll_to(position)
