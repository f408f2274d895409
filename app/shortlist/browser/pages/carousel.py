"""Voting on one card after another, by button, key or swipe, without waiting for the network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.host import Alarm
from shortlist.browser.pages.page import Page
from shortlist.browser.pages.swipe import Swipe
from shortlist.browser.renderer import closest
from shortlist.screens.cards import label
from shortlist.screens.carousel import DEAL_AT

if TYPE_CHECKING:
    from typing import Any

    from shortlist.browser.app import App
    from shortlist.screens.carousel import CarouselScreen

KEYS = {"arrowright": "yes", "y": "yes", "arrowleft": "no", "n": "no", "m": "maybe"}
UNDO_KEYS = ("u", "z", "backspace")
DEAL_AGAIN_AFTER = 5


class CarouselPage(Page):
    screen: CarouselScreen

    def __init__(self, app: App, screen: CarouselScreen) -> None:
        super().__init__(app, screen)
        screen.unsaved = self.queued_votes
        self._dealing = True
        self._pause = Alarm(app.browser.clock, self._deal_again)
        swipe = Swipe(self._swiped)
        self.on_pointerdown, self.on_pointermove = swipe.start, swipe.move
        self.on_pointerup, self.on_pointercancel = swipe.finish, swipe.cancel

    def take_over(self) -> None:
        self.screen.drop_voted()
        super().take_over()

    def refresh(self) -> None:
        self.screen.hand = []
        self.screen.unsaved = self.client.recall_queued_votes()
        self._dealing = True
        super().refresh()

    def close(self) -> None:
        super().close()
        self._pause.stop()

    def shown(self) -> None:
        screen = self.screen
        if screen.body("cards") is not None:
            self.client.poller.cancel()  # Or, in a backlog, it would gather every card played.
        super().shown()
        if screen.body("cards") is None or not (screen.hand or screen.exhausted):
            clock = self.app.browser.clock
            wait = screen.replies["cards"].retry_after(clock.epoch_ms())
            self._pause.ring_by(clock.now() + max(wait, DEAL_AGAIN_AFTER))
        else:
            self._dealing = False

    def changed(self, what: str) -> None:
        if what == "choices":
            self.screen.drop_voted()
            self._fetch_undone()
            if len(self.screen.hand) <= DEAL_AT and not (self._dealing or self.screen.exhausted):
                self._dealing = True
                self._pause.ring_by(self.app.browser.clock.now())

    def on_vote(self, control: Any, event: Any) -> None:
        self._vote(control.value)

    def on_undo(self, control: Any = None, event: Any = None) -> None:
        if self.screen.played:
            job = self.screen.played[-1]
            self.client.vote(job["id"], None)
            self.screen.take_back()
            self.client.watch(self.screen.unscored())
            self.app.renderer.announce("Undone. " + job["title"])

    def on_reload(self, control: Any, event: Any) -> None:
        self._pause.stop()
        self._deal_again()

    def on_keydown(self, event: Any) -> None:
        if event.repeat or event.ctrlKey or event.metaKey or event.altKey:
            return
        key = event.key.lower()
        if closest(event.target, "input, select, textarea") is not None:
            return
        if key in KEYS:
            self._vote(KEYS[key])
        elif key in UNDO_KEYS:
            self.on_undo()
        else:
            return
        event.preventDefault()
        self.app.draw()

    def _fetch_undone(self) -> None:
        """An undo from before this page opened has been saved, so its card can be dealt again."""
        screen = self.screen
        undone, screen.unsaved = screen.undone(), self.client.recall_queued_votes()
        if any(job not in screen.unsaved for job in undone):
            again = self._deal_again if screen.played else self.refresh
            self.app.browser.clock.call_later(0, again)

    def _swiped(self, choice: str) -> None:
        self._vote(choice)
        self.app.draw()

    def _vote(self, choice: str) -> None:
        screen = self.screen
        if screen.hand:
            job = screen.hand[0]["id"]
            screen.play()
            self.client.vote(job, choice)
            following = "Next: " + screen.hand[0]["title"] if screen.hand else "No more cards."
            self.app.renderer.announce(f"{label(choice)}. {following}")

    def _deal_again(self) -> None:
        self.screen.unsaved = self.client.recall_queued_votes()
        self.read(self.screen.reads(), self.shown)
