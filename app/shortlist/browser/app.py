"""Opens the page for each address, and passes events on to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.browser.presses import PressGuard
from shortlist.browser.tab import Tab
from shortlist.screens.routes import class_for, screen_for

if TYPE_CHECKING:
    from fewer.browser import Browser
    from shortlist.browser.document import Document
    from shortlist.browser.events import Event
    from shortlist.browser.pages.page import Page
    from shortlist.browser.renderer import Renderer
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Screen

# Events that go to the page's `on_<event>`, if it has one.
PAGE_EVENTS = (
    "input",
    "change",
    "keydown",
    "focus",
    "focusin",
    "focusout",
    "submit",
    "pointerdown",
    "pointermove",
    "pointerup",
    "pointercancel",
    "dragstart",
    "dragenter",
    "dragover",
    "drop",
    "dragend",
)


class App:
    """Listens once, at the root, so that redrawing adds and removes no listener."""

    page: Page

    def __init__(
        self,
        browser: Browser,
        document: Document,
        renderer: Renderer,
        first: Screen,
        from_cache: bool,
    ) -> None:
        """`from_cache` says that the service worker gave this document, not the server."""
        self._from_cache = from_cache
        # Ahead of the router, so that a page can act in place of a link.
        document.listen("click", self._clicked)
        for name in ("click", "auxclick"):
            document.listen(name, self._link_followed)
        document.listen("change", self._changed)
        for name in PAGE_EVENTS:
            document.listen(name, self._forward)
        self.tab = Tab(browser, document, renderer, first.state, lambda: self.page, self._open)
        self.client = self.tab.client
        self.page = _page_for(self.tab, first)
        PressGuard(document, browser.clock)

    def _open(self, address: Address) -> None:
        tab, left = self.tab, self.page.screen.name
        self.page.close()
        if self._from_cache and tab.connection.confirmed:
            tab.document.reload()  # The server is back, and may have a newer release.
            return
        tab.page_opened()
        self.client.poller.cancel()
        screen = screen_for(address, tab.state)
        if not screen.keeps_scores():
            tab.state.scores.clear()
        self.page = _page_for(tab, screen)
        self.page.load()
        if tab.renderer.screen is not screen:  # Replies that were read ahead have drawn it already.
            tab.draw()
        if screen.name != left:
            self.client.screen_changed()
            tab.renderer.focus("main")

    def _clicked(self, event: Event) -> None:
        control = event.target.closest("button[data-action]", "a[data-instead]")
        if control is None:
            return
        if control.tag == "button":
            event.prevent_default()  # Its form is for when there is no Python.
            self._act(control.get("data-action"), event)
        elif event.is_plain_click:
            event.prevent_default()
            self._act(control.get("data-instead"), event)

    def _link_followed(self, event: Event) -> None:
        """The middle button opens a link too, but the right one only shows a menu."""
        if event.button < 2 and event.target.closest("a[data-apply]"):
            self._act("apply", event)

    def _changed(self, event: Event) -> None:
        if event.target.get("data-action"):
            self._act(event.target.get("data-action"), event)

    def _act(self, action: str, event: Event) -> None:
        getattr(self.page, "on_" + action)(event)
        self.tab.draw()

    def _forward(self, event: Event) -> None:
        handler = getattr(self.page, "on_" + event.type, None)
        if handler:
            handler(event)


def _page_for(tab: Tab, screen: Screen) -> Page:
    page: Page = class_for(screen.name, "shortlist.browser.pages", "Page")(tab, screen)
    return page
