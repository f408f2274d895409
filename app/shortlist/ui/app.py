"""One tab: the current page, and the events that reach it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer.host import Alarm
from shortlist.ui.client import Client
from shortlist.ui.pages.carousel import CarouselPage
from shortlist.ui.pages.job import JobPage
from shortlist.ui.pages.profile import ProfilePage
from shortlist.ui.pages.search import SearchPage
from shortlist.ui.pages.shortlist import ShortlistPage
from shortlist.ui.presses import PressGuard
from shortlist.ui.router import Router, is_plain_click
from shortlist.ui.stage import Stage, attribute, closest
from shortlist.ui.views import layout
from shortlist.ui.views.routes import screen_for

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Response
    from fewer.browser import Browser
    from shortlist.ui.pages.page import Page
    from shortlist.ui.views.address import Address
    from shortlist.ui.views.screen import Screen

PAGES: dict[str, Callable[[App, Any], Page]] = {
    "search": SearchPage,
    "job": JobPage,
    "carousel": CarouselPage,
    "shortlist": ShortlistPage,
    "profile": ProfilePage,
}
# Events that go to the page's `on_<event>`, if it has one.
PAGE_EVENTS = ("keydown", "focusin", "pointerdown", "pointermove", "pointerup", "pointercancel")


class App:
    """Listens once, at the root, so that redrawing adds and removes no listener."""

    def __init__(self, browser: Browser, first: Screen, stage: Stage) -> None:
        self.browser = browser
        self.stage = stage
        self.known = first.known
        self.trouble = ""
        self._redraw = Alarm(browser.clock, self.draw)
        self._news_key = f"shortlist:{self.known.session['site']}:news"
        self.client = Client(browser, self.known, self._changed, self._lost_choice)
        self.router = Router(browser, self.open)
        self.page = PAGES[first.module](self, first)
        browser.listen(js.document, "click", self._clicked)
        browser.listen(js.document, "change", self._picked)
        for name in PAGE_EVENTS:
            browser.listen(js.document, name, self._forward)
        PressGuard(browser)
        browser.on("storage", self._heard)
        browser.on("resume", self._check_session)

    def open(self, address: Address) -> None:
        left = self.page.screen.module
        self.page.close()
        self.client.poller.cancel()
        self.known.scores.clear()
        screen = screen_for(address, self.known)
        self.page = PAGES[screen.module](self, screen)
        self.page.load()
        self.draw()
        if screen.module != left:
            self.client.leave_module()
            self.stage.focus("main")

    def draw(self) -> None:
        self._redraw.stop()
        self.stage.draw(self.page.screen, layout.status(len(self.client.unsaved), self.trouble))

    def complain(self, trouble: str) -> None:
        self.trouble = trouble
        self.stage.announce(trouble)
        self.draw()

    def tell_other_tabs(self) -> None:
        """The résumé has changed, or the visitor has."""
        try:
            self.browser.storage.set(self._news_key, self.browser.new_id())
        except OSError:
            pass

    def _heard(self, key: str | None) -> None:
        if key == self._news_key:
            self._check_session()

    def _check_session(self) -> None:
        def answered(reply: Response) -> None:
            if not (reply.ok and reply.body):
                return
            if reply.body["id"] != self.known.session["id"]:
                js.location.reload()
            else:
                self.known.session["has_resume"] = reply.body["has_resume"]
                self.page.refresh()

        self.client.prefetcher.clear()
        self.client.batcher.get("/api/session").then(answered)

    def _changed(self, what: str) -> None:
        self._redraw.ring_by(self.browser.clock.now())
        self.page.changed(what)

    def _lost_choice(self, reason: str) -> None:
        self.complain("A choice could not be saved: " + reason)
        self.page.refresh()

    def _clicked(self, event: Any) -> None:
        control = closest(event.target, "button[data-action], a[data-instead]")
        if control is None:
            return
        if control.tagName == "BUTTON":
            self._act(attribute(control, "data-action"), control, event)
        elif is_plain_click(event):
            event.preventDefault()
            self._act(attribute(control, "data-instead"), control, event)

    def _picked(self, event: Any) -> None:
        if attribute(event.target, "data-action"):
            self._act(attribute(event.target, "data-action"), event.target, event)

    def _act(self, action: str, control: Any, event: Any) -> None:
        getattr(self.page, "on_" + action)(control, event)
        self.draw()

    def _forward(self, event: Any) -> None:
        handler = getattr(self.page, "on_" + event.type, None)
        if handler:
            handler(event)
