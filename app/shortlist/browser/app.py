"""One tab: the current page, and the events that reach it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer.host import Alarm
from shortlist.browser import identity
from shortlist.browser.client import Client
from shortlist.browser.pages.carousel import CarouselPage
from shortlist.browser.pages.job import JobPage
from shortlist.browser.pages.profile import ProfilePage
from shortlist.browser.pages.search import SearchPage
from shortlist.browser.pages.shortlist import ShortlistPage
from shortlist.browser.presses import PressGuard
from shortlist.browser.renderer import Renderer, attribute, closest
from shortlist.browser.router import Router, is_plain_click
from shortlist.browser.stored import StoredText
from shortlist.screens import layout
from shortlist.screens.routes import screen_for

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.browser import Browser
    from shortlist.browser.pages.page import Page
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Screen

PAGES: dict[str, Callable[[App, Any], Page]] = {
    "search": SearchPage,
    "job": JobPage,
    "carousel": CarouselPage,
    "shortlist": ShortlistPage,
    "profile": ProfilePage,
}
# Events that go to the page's `on_<event>`, if it has one.
PAGE_EVENTS = (
    "input",
    "keydown",
    "focusin",
    "pointerdown",
    "pointermove",
    "pointerup",
    "pointercancel",
)


class App:
    """Listens once, at the root, so that redrawing adds and removes no listener."""

    def __init__(self, browser: Browser, first: Screen, renderer: Renderer) -> None:
        self.browser = browser
        self.renderer = renderer
        self.state = first.state
        session = self.state.session
        self._notice = identity.notice(browser)
        self.trouble = self._notice.get() or ""
        self._redraw = Alarm(browser.clock, self.draw)
        self._news = StoredText(browser, f"shortlist:{session['site']}:news")
        self.draft = self._draft_of(session["id"])
        self.watcher = identity.SessionWatcher(browser, session, self.refresh, self._lost_visitor)
        self.client = Client(
            browser, self.state, self._changed, self._lost_choice, self.watcher.check
        )
        self.router = Router(browser, self.open)
        self.page = PAGES[first.module](self, first)
        browser.listen(js.document, "click", self._clicked)
        browser.listen(js.document, "change", self._picked)
        for name in PAGE_EVENTS:
            browser.listen(js.document, name, self._forward)
        PressGuard(browser)
        browser.on("storage", self._heard)
        browser.on("resume", self.refresh)
        browser.on("visible", self.watcher.check)
        browser.listen(js.window, "focus", lambda event: self.watcher.check())

    def open(self, address: Address) -> None:
        left = self.page.screen.module
        self.page.close()
        self.client.poller.cancel()
        self.state.scores.clear()
        screen = screen_for(address, self.state)
        self.page = PAGES[screen.module](self, screen)
        self.page.load()
        self.draw()
        if screen.module != left:
            self.client.leave_module()
            self.renderer.focus("main")

    def draw(self) -> None:
        self._redraw.stop()
        self.renderer.draw(self.page.screen, layout.status(len(self.client.unsaved), self.trouble))

    def show_error(self, trouble: str) -> None:
        self.trouble = trouble
        self.renderer.announce(trouble)
        self.draw()

    def withdraw(self, trouble: str) -> None:
        """That trouble is over."""
        if self.trouble == trouble:
            self.trouble = ""
            self.draw()

    def dismiss(self) -> None:
        self.trouble = ""
        self._notice.set(None)

    def refresh(self) -> None:
        """What has been read may be out of date."""
        self.client.prefetcher.clear()
        self.page.refresh()

    def tell_other_tabs(self) -> None:
        """The résumé has changed, or the visitor has."""
        self._news.set(self.browser.new_id())

    def forget(self, visitor: str) -> None:
        """Remove what this browser holds of a deleted visitor."""
        self.client.outbox.forget(visitor)
        self._draft_of(visitor).set(None)

    def restart(self) -> None:
        """Start afresh as another visitor, so that nothing of this one lingers."""
        self.page.close()
        js.location.reload()

    def _draft_of(self, visitor: str) -> StoredText:
        """Their résumé as they have edited it, until it is saved."""
        return StoredText(self.browser, f"shortlist:{self.state.session['site']}:draft:{visitor}")

    def _lost_visitor(self, deleted_owner: str) -> None:
        if deleted_owner:
            self.forget(deleted_owner)
        self.restart()

    def _heard(self, key: str | None) -> None:
        if key == self._news.key:
            self.watcher.check()

    def _changed(self, what: str) -> None:
        self._redraw.ring_by(self.browser.clock.now())
        self.page.changed(what)

    def _lost_choice(self, reason: str) -> None:
        self.show_error("A choice could not be saved: " + reason)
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
